//! The public cohorts that open with one click.

use crate::browser;
use fewgenes::cohort::{FollowUp, Question};
use fewgenes::methods::Request;
use fewgenes::study::Plan;
use serde::Deserialize;
use wasm_bindgen::JsValue;
use web_sys::File;

const INDEX: &str = include_str!("../../../../www/examples/index.json");

#[derive(Clone, Deserialize)]
pub struct Example {
    pub title: String,
    pub description: String,
    pub credit: String,
    outcome: String,
    /// The outcome is a status, and its time is to be predicted.
    survival: bool,
    /// The name of a preset of keywords, for the pathway methods.
    keywords: Option<String>,
    files: Vec<String>,
}

impl Example {
    pub fn all() -> Vec<Self> {
        serde_json::from_str(INDEX).expect("the index is valid")
    }

    pub async fn fetch(&self) -> Result<Vec<File>, JsValue> {
        let mut files = Vec::new();
        for path in &self.files {
            files.push(browser::fetch_file(&format!("examples/{path}")).await?);
        }
        Ok(files)
    }

    /// The default method, with the settings that suit this cohort.
    pub fn request(&self) -> Request {
        let mut request = Request::default();
        request.settings.extend(self.keywords.clone().map(|id| ("preset".into(), id)));
        request
    }

    pub fn plan(&self) -> Plan {
        let follow_up =
            self.survival.then(|| FollowUp { time_to_event: true, ..FollowUp::default() });
        let question = Question { follow_up, ..Question::about(&self.outcome) };
        Plan { question, request: self.request(), ..Plan::default() }
    }
}
