//! The printable page. It gives a cut-off on Ct only for a model that was fitted to Ct values.

use crate::model::{Entry, Formula, LockedModel, NoFormula, samples_to_calibrate};
use crate::report::model::{doubt, labels, tally};
use crate::report::number::{decimal, listed, percent, two_places};
use crate::report::{Block, Cell, Document, Section, Table, Text, Tone, Verdict};
use crate::stats::sample_size;
use crate::text;

/// Standard deviations of a gene's Ct between runs, from a careful laboratory to a careless one.
const NOISES: [f64; 3] = [0.25, 0.5, 1.0];
/// What each class is given where nothing is known of how far apart the classes lie.
const USUAL_LOCAL_SAMPLES: usize = 10;

pub(super) fn document(model: &LockedModel, own: &Formula) -> Result<Document, NoFormula> {
    let is_on_ct = matches!(own.entry, Entry::Cycles { .. });
    // What a calibration on Ct will make of the model, if the reference genes are run too.
    let planned = model.against_references(&model.assay.references).filter(|_| !is_on_ct);
    let assay = planned.as_ref().unwrap_or(model);
    let formula = assay.formula()?;
    let sections = vec![
        genes(assay, &formula, is_on_ct),
        score(assay, &formula, is_on_ct),
        running(model, &formula, is_on_ct),
    ];
    let title = format!("Laboratory sheet for “{}”", model.outcome().name);
    Ok(Document::new(title, standing(model, is_on_ct), sections))
}

/// The platform on which the model's cut-off holds.
pub(super) fn validity(model: &LockedModel) -> String {
    let scale = model.pipeline.preparation.scale.name();
    match &model.local {
        Some(local) => format!(
            "The cut-off was set on {} samples of one laboratory ({scale}). It holds only for that laboratory's platform, assays and protocol.",
            tally(model, &local.samples)
        ),
        None => format!(
            "The cut-off was set on the training data ({scale}). It holds only for values that were measured and processed in the same way."
        ),
    }
}

fn standing(model: &LockedModel, is_on_ct: bool) -> Verdict {
    let (headline, words) = match is_on_ct {
        true => ("Calibrated on Ct values", validity(model)),
        false => (
            "There is no cut-off for qPCR yet",
            format!(
                "{} For qPCR, run the genes below in samples of known class, calibrate the model on their Ct values, and print this sheet again.",
                validity(model)
            ),
        ),
    };
    let identity = format!(" Model {}.", model.fingerprint().chars().take(16).collect::<String>());
    let tone = if is_on_ct && doubt(model).is_none() { Tone::Neutral } else { Tone::Caution };
    Verdict::new(tone, headline, [Some(text![words, identity]), doubt(model)])
}

fn genes(model: &LockedModel, formula: &Formula, is_on_ct: bool) -> Section {
    let (classes, references) = (model.class_names(), &model.assay.references);
    let (genes, labels) = (&model.pipeline.genes, labels(model));
    let is_reference = |gene: usize| references.iter().any(|it| it.id == genes[gene].feature.id);
    let table = Table::over(0..genes.len())
        .column("Gene", |gene| Text::strong(&labels[gene]))
        .column("Entrez ID", |gene| genes[gene].feature.entrez.map(|it| it.to_string()))
        .column("Identifier", |gene| {
            Some(&genes[gene].feature.id).filter(|&id| *id != labels[gene])
        })
        .column("More RNA points to", |gene| match is_reference(gene) {
            true => "Reference",
            false => classes[usize::from(formula.weights[gene] > 0.0)],
        })
        .column("Weight of Ct", |gene| Cell::decimal(-formula.weights[gene], 4))
        .column("Substitute (correlation)", |gene| {
            Some(match model.assay.substitutes.get(gene)? {
                Some(it) => format!("{} ({})", it.feature.name(), two_places(it.correlation)),
                None => "None close".into(),
            })
        })
        .columns(["Example A", "Example B"], |gene, class| {
            is_on_ct.then(|| Cell::decimal(formula.examples[class][gene], 2))
        })
        .table("assay-genes", "Genes");
    let level = match (model.pipeline.predictor.is_ratio(), formula.entry) {
        (true, _) if (0..genes.len()).any(is_reference) => {
            "The reference genes were steady and unrelated to the outcome in the training data. They make the weights add up to zero, so the amount of RNA cancels."
        }
        (true, _) => {
            "The weights add up to zero, so the amount of RNA cancels and no reference gene is needed."
        }
        (_, Entry::Cycles { is_centred: true }) => {
            "Take each Ct less the mean Ct of the sample's detected genes, so that the amount of RNA cancels."
        }
        _ => {
            "The weights do not add up to zero and there is no reference gene, so every sample must have the same amount of RNA."
        }
    };
    let substitutes = model
        .assay
        .substitutes
        .iter()
        .any(Option::is_some)
        .then_some(" A substitute needs the model to be fitted again.");
    Section::open("genes", "The genes", text![level, substitutes])
        .with(table.without_empty_columns())
}

fn score(model: &LockedModel, formula: &Formula, is_on_ct: bool) -> Section {
    let classes = model.class_names();
    let terms = formula.weights.iter().zip(labels(model)).map(|(weight, gene)| {
        format!(
            "{}\u{a0}{}\u{a0}×\u{a0}Ct({gene})",
            if *weight > 0.0 { '−' } else { '+' },
            decimal(weight.abs(), 4)
        )
    });
    let sum = Vec::from_iter(terms).join(" ");
    let mut rules = vec![];
    if is_on_ct {
        let cutoff =
            Text::strong(format!("Call “{}” above {}", classes[1], decimal(formula.cutoff, 2)));
        rules.push(text![
            cutoff,
            format!(
                ", and otherwise “{}”. The cut-off is set for {}.",
                classes[0],
                model.aim().purpose()
            )
        ]);
        rules.extend(formula.zone.map(|[low, high]| {
            format!(
                "Report a score from {} to {} as indeterminate.",
                decimal(low, 2),
                decimal(high, 2)
            )
            .into()
        }));
        // A reader who works it by hand has the weights as they are printed.
        let printed = Formula {
            weights: formula.weights.iter().map(|it| (it * 1e4).round() / 1e4).collect(),
            ..formula.clone()
        };
        let [a, b] = [0, 1].map(|class| {
            let score = printed.score(&formula.examples[class]);
            let is_open = formula.zone.is_some_and(|[low, high]| low < score && score <= high);
            let call = if is_open {
                "indeterminate"
            } else {
                classes[usize::from(score > formula.cutoff)]
            };
            format!("{}, which is “{call}”", decimal(score, 2))
        });
        rules.push(
            format!("The Ct values of example A give {a}. Those of example B give {b}.").into(),
        );
    } else {
        rules.push(
            format!(
                "A higher score points to “{}”. Where to cut it is not known until calibration.",
                classes[1]
            )
            .into(),
        );
    }
    rules.push("Give a gene that is not detected a Ct of 40, or the sample's highest Ct if that is later. Run a failed well again: it is not a non-detect.".into());
    Section::open("score", "The score", "")
        .with(Text::strong(format!("Score = {sum}")))
        .with(Block::List(rules))
}

fn running(model: &LockedModel, formula: &Formula, is_on_ct: bool) -> Section {
    let separation = model.separation();
    let noise = separation.map(|separation| {
        let changed = NOISES.map(|noise| percent(formula.calls_changed_by(noise, separation)));
        format!(
            "Noise with a standard deviation of {} cycles in each gene would change about {} of the calls{}. Replicate wells reduce it.",
            listed(&NOISES.map(|it| it.to_string()), 3),
            listed(&changed, 3),
            if is_on_ct { "" } else { ", if a cycle is worth one log2 unit of the training data" },
        )
    });
    let each = separation.map_or(USUAL_LOCAL_SAMPLES, samples_to_calibrate);
    let aim = model.aim();
    let asked = aim.sensitivity.map(|it| (it, 1)).or(aim.specificity.map(|it| (it, 0)));
    let for_aim = asked.map(|(share, class)| {
        format!(
            " To come within ten points of {}, run {} of “{}”.",
            aim.purpose(),
            sample_size::for_share(share, 1.0, 0.2).max(each),
            model.class_names()[class]
        )
    });
    let calibration = text![
        "To calibrate, run at least ",
        Text::strong(format!("{each} samples of each class")),
        ", and do so again when the platform, assays or protocol change.",
        for_aim,
        " Then validate the calls in other patients.",
    ];
    Section::open("running", "Noise and calibration", "")
        .with(Block::List(noise.map(Text::from).into_iter().chain([calibration]).collect()))
}
