//! Findings and scores, in the form that the page shows and saves.

use crate::kept::KeptStudy;
use fewgenes::formats::{SignatureTable, TableError};
use fewgenes::model::LockedModel;
use fewgenes::protocol::{Download, Finished, NewScores, OpenModel, Reply};
use fewgenes::report::{self, EXPORTS, Export, LaboratoryFiles, Scores};
use fewgenes::stats::parallel;
use fewgenes::store::{FileKind, SavedStudy};

pub fn finished(study: &SavedStudy) -> Finished {
    let model = LockedModel::lock(&study.findings);
    let download = |export: &Export, content: String| Download {
        warning: FileKind::why_not_to_save(&content),
        ..Download::new(export.name, export.label, export.help, content)
    };
    // The page needs the document and the model's text as well, so their files are made of those.
    let [report_file, model_file, others @ ..] = &EXPORTS;
    let shown = || {
        let (document, opened) = (report::document(&study.findings), open_model(&model));
        let mut model_file = download(model_file, opened.json.clone());
        model_file.warning = model_file.warning.or(model.warning());
        (vec![download(report_file, report::html(&document)), model_file], document, opened)
    };
    let (others, (mut downloads, document, model)) =
        rayon::join(|| parallel::map(others, |it| download(it, (it.content)(study))), shown);
    downloads.extend(others);
    let atlas = study.findings.atlas.as_ref().filter(|atlas| atlas.is_drawable());
    Finished {
        serial: js_sys::Date::now() as u64,
        atlas: atlas.map(|atlas| atlas.for_screen().into()),
        document,
        downloads,
        model,
    }
}

pub fn reopened(study: SavedStudy, kept: &mut KeptStudy) -> Reply {
    let (result, plan) = (finished(&study), study.findings.results.plan.clone().into());
    let corrections = study.corrections.clone();
    kept.keep(result.serial, study);
    Reply::Study { result, plan, corrections }
}

pub fn open_model(model: &LockedModel) -> OpenModel {
    let (json, help) = (model.to_json(), "Open it later to score this laboratory's patients.");
    OpenModel {
        document: report::model_document(model),
        outcome: model.outcome().name.clone(),
        kind: model.kind(),
        follow_up: model.outcome().follow_up.clone(),

        classes: model.class_names().into_iter().map(String::from).collect(),
        can_be_calibrated: model.can_be_calibrated(),
        laboratory: LaboratoryFiles::for_model(model).ok(),
        download: model.local.as_ref().map(|_| Download {
            warning: model.warning(),
            ..Download::new("model-local.json", "Calibrated model", help, json.clone())
        }),
        json,
    }
}

pub fn open_signature(table: SignatureTable) -> Result<OpenModel, TableError> {
    Ok(OpenModel {
        document: report::signature_document(&table.name, &table.weights()?),
        json: table.text,
        outcome: String::new(),

        kind: fewgenes::cohort::OutcomeKind::Classes,
        classes: vec![],
        can_be_calibrated: true,
        download: None,
        laboratory: None,
        follow_up: None,
    })
}

pub fn predicted(scores: &Scores) -> Reply {
    let document = scores.document();

    let html = report::html(&document);
    let downloads = vec![
        Download::new("scores.html", "Report", "All of the above, to read or print.", html),
        Download::new("scores.tsv", "Predictions", "One row for each sample.", scores.table()),
    ];
    let (read_as, needs_calibration) = (scores.read_as().cloned(), scores.needs_calibration());
    Reply::Predicted(NewScores { read_as, document, downloads, needs_calibration })
}
