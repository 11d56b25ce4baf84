//! Findings and scores, in the form that the page shows and saves.

use crate::kept::KeptStudy;
use fewgenes::formats::{SignatureTable, TableError};
use fewgenes::model::LockedModel;
use fewgenes::protocol::{Download, Finished, OpenModel, Reply};
use fewgenes::report::{self, EXPORTS, Export, LaboratoryFiles, Scores};
use fewgenes::stats::parallel;
use fewgenes::store::{FileKind, SavedStudy};

pub fn finished(study: &SavedStudy) -> Finished {
    let model = LockedModel::lock(&study.findings);
    let download = |export: &Export| {
        let content = (export.content)(study);
        let warning = model.warning().filter(|_| export.name == FileKind::Model.file_name());
        Download {
            name: export.name.into(),
            label: export.label.into(),
            help: export.help.into(),
            warning: FileKind::why_not_to_save(&content).or(warning),
            content,
        }
    };
    let (downloads, (document, model)) = rayon::join(
        || parallel::map(&EXPORTS, download),
        || (report::document(&study.findings), open_model(&model)),
    );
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
    OpenModel {
        json: model.to_json(),
        document: report::model_document(model),
        outcome: model.outcome().name.clone(),
        kind: model.kind(),
        follow_up: model.outcome().follow_up.clone(),
        has_several_outcomes: model.has_several_outcomes(),
        classes: model.class_names().into_iter().map(String::from).collect(),
        can_be_calibrated: model.can_be_calibrated(),
        laboratory: LaboratoryFiles::for_model(model).ok(),
        download: model.local.as_ref().map(|_| Download {
            name: "model-local.json".into(),
            label: "Calibrated model".into(),
            help: "Open it later to score this laboratory's patients.".into(),
            warning: model.warning(),
            content: model.to_json(),
        }),
    }
}

pub fn open_signature(table: SignatureTable) -> Result<OpenModel, TableError> {
    Ok(OpenModel {
        document: report::signature_document(&table.name, &table.weights()?),
        json: table.text,
        outcome: String::new(),
        has_several_outcomes: false,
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
    let download = |name: &str, label: &str, help: &str, content| Download {
        name: name.into(),
        label: label.into(),
        help: help.into(),
        warning: None,
        content,
    };
    let html = report::html(&document);
    let downloads = vec![
        download("scores.html", "Report", "All of the above, to read or print.", html),
        download("scores.tsv", "Predictions", "One row for each sample.", scores.table()),
    ];
    let (read_as, needs_calibration) = (scores.read_as().cloned(), scores.needs_calibration());
    Reply::Predicted { read_as, document, downloads, needs_calibration }
}
