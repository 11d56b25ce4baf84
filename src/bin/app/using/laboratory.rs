//! The model in use as a sheet and a workbook, if it is a formula.

use crate::browser;
use crate::session::scoring::Scoring;
use fewgenes::report::LaboratoryFiles;
use leptos::prelude::*;

#[component]
pub fn Laboratory(scoring: Scoring) -> impl IntoView {
    let card = move |label, name, help, content: fn(&LaboratoryFiles) -> &[u8]| {
        let save = move |_| {
            if let Some(files) = scoring.model.get().as_ref().and_then(|it| it.laboratory.as_ref())
            {
                browser::download_bytes(name, content(files));
            }
        };
        view! {
            <button type="button" on:click=save>
                <span><strong>{label}</strong> " " <span class="hint">{name}</span></span>
                <span class="hint">{help}</span>
            </button>
        }
    };
    view! {
        <Show when=move || scoring.model.read().as_ref().is_some_and(|it| it.laboratory.is_some())>
            <div class="columns downloads" data-testid="laboratory">
                {card("Laboratory sheet", LaboratoryFiles::SHEET, "One page to print: the genes, the formula on Ct, and what calibration takes.", |it| it.sheet.as_bytes())}
                {card("Workbook", LaboratoryFiles::WORKBOOK, "Scores patients in a spreadsheet, with the same result as here.", |it| &it.workbook)}
            </div>
        </Show>
    }
}
