//! `result.json`, laid out as docs/command-line.md describes it. A saved study holds the same.

use super::layout::layout;
use crate::classify::Aim;
use crate::cohort::{
    ClassRule, Feature, FollowUp, FollowUpAccount, OutcomeColumn, OutcomeKind, Patients, Question,
    Reason, SampleFilter, Scale,
};
use crate::enrich::Enrichment;
use crate::formats::SignatureTable;
use crate::knowledge::Mapping;
use crate::measure::{LabelMeasures, Performance, Prognosis, RiskAccuracy, Stability};
use crate::methods::Request;
use crate::papers::{Details, Published, irda, ml_cfs, pathway_ga};
use crate::prepare::Preparation;
use crate::resample::Resampling;
use crate::study::{self, ClassSummary, DataSummary, MultiLabel, Plan, Results};
use crate::validate::{self, BaselineKind};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

impl Serialize for Results {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        ResultsFile::from(self.clone()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Results {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        ResultsFile::deserialize(deserializer).map(Self::from)
    }
}

layout! {
    ResultsFile for Results {
        version: String,
        signature: Vec<study::SignatureGene>,
        verdict: validate::Verdict,
        performance: Option<Performance>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        labels: Vec<study::LabelResult>,
        #[serde(skip_serializing_if = "Option::is_none")]
        multi_label: Option<MultiLabelEntry> => (MultiLabelEntry::get, MultiLabelEntry::set),
        #[serde(skip_serializing_if = "Option::is_none")]
        resampling: Option<Resampling>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        cohorts: Vec<study::CohortResult>,
        #[serde(skip_serializing_if = "Option::is_none")]
        transfer: Option<study::Transfer>,
        #[serde(skip_serializing_if = "Option::is_none")]
        added_value: Option<study::AddedValue>,
        #[serde(skip_serializing_if = "Option::is_none")]
        probabilities: Option<RiskAccuracy>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        subgroups: Vec<study::Subgroup>,
        stability: Option<Stability>,
        frequent_genes: Vec<study::FrequentGene>,
        yardsticks: Vec<validate::Baseline> = baselines,
        panel_sizes: Vec<validate::PanelSize>,
        #[serde(skip_serializing_if = "Option::is_none")]
        threshold: Option<validate::CutoffResult> = cutoff,
        #[serde(skip_serializing_if = "Option::is_none")]
        learning_curve: Option<validate::LearningCurve>,
        #[serde(skip_serializing_if = "Option::is_none")]
        fixed_signature: Option<validate::FixedResult>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        reference_genes: Vec<Feature>,
        comparison: Option<validate::Comparison>,
        strategies: Option<pathway_ga::StrategyComparison> = paper.strategies,
        size_curves: Vec<irda::SizeCurve> = paper.size_curves,
        published: Option<Published> = paper.published,
        survival: Option<validate::Survival>,
        #[serde(skip_serializing_if = "Option::is_none")]
        prognosis: Option<Prognosis>,
        meaning: Enrichment = enrichment,
        work: study::Work,
        method: study::MethodSummary,
        data: DataEntry,
        #[serde(skip_serializing_if = "Option::is_none")]
        characteristics: Option<study::Characteristics>,
        plan: PlanEntry,
        details: Details = paper.details,
    }
}

#[derive(Serialize, Deserialize)]
struct MultiLabelEntry {
    measures: LabelMeasures,
    yardsticks: Vec<(BaselineKind, LabelMeasures)>,
    average_ranks: Option<ml_cfs::AverageRanks>,
}

impl MultiLabelEntry {
    fn get(results: &Results) -> Option<Self> {
        let MultiLabel { measures, baselines } = results.multi_label.clone()?;
        let average_ranks = results.paper.average_ranks.clone();
        Some(Self { measures, yardsticks: baselines, average_ranks })
    }

    fn set(results: &mut Results, entry: Option<Self>) {
        let Some(Self { measures, yardsticks, average_ranks }) = entry else { return };
        results.multi_label = Some(MultiLabel { measures, baselines: yardsticks });
        results.paper.average_ranks = average_ranks;
    }
}

layout! {
    /// Scripts find the first outcome where they find a sole one, and the others under `further`.
    DataEntry for DataSummary {
        #[serde(default, skip_serializing_if = "OutcomeKind::is_classes")]
        kind: OutcomeKind,
        samples: usize,
        patients: usize,
        patient_column: Option<String>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        joined_by: Vec<Reason>,
        #[serde(skip_serializing_if = "Option::is_none")]
        exclusions: Option<Vec<study::Exclusion>>,
        without_outcome: usize,
        #[serde(default)]
        censored_early: usize,
        #[serde(skip_serializing_if = "Option::is_none")]
        weighted_share: Option<f64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        follow_up: Option<FollowUpAccount>,
        classes: Vec<ClassSummary> => (|it| it.classes().into(), |it, own| it.outcomes.push(own)),
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        further: Vec<Vec<ClassSummary>> =>
            (|it| it.outcomes[1..].into(), DataEntry::set_further),
        features: usize,
        candidates: usize,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        unmatched_candidates: Vec<String>,
        mapping: Mapping,
        scale: Scale,
        preparation: Vec<String>,
        notes: Vec<String>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        cautions: Vec<String>,
        files: Vec<study::FileDigest>,
    }
}

impl DataEntry {
    /// The file gives no kind for classes, whether of one outcome or of several.
    fn set_further(data: &mut DataSummary, others: Vec<Vec<ClassSummary>>) {
        if data.kind.is_classes() && !others.is_empty() {
            data.kind = OutcomeKind::Labels;
        }
        data.outcomes.extend(others);
    }
}

layout! {
    PlanEntry for Plan {
        question: QuestionEntry,
        preparation: Preparation,
        request: Request,
        compare: Vec<Request>,
        #[serde(skip_serializing_if = "Option::is_none")]
        signature: Option<SignatureTable>,
        protocol: study::Protocol,
        folds: usize,
        repeats: usize,
        permutations: usize,
        seed: u64,
        clinical: Vec<String>,
        prevalence: Option<f64>,
        #[serde(default, skip_serializing_if = "Aim::is_balanced")]
        aim: Aim,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        learning_curve: bool,
        enrichment: Option<Vec<String>>,
    }
}

layout! {
    /// Its outcomes are parted as those of [`DataEntry`] are.
    QuestionEntry for Question {
        outcome: String => (|it| it.outcome().name.clone(), |it, own| it.outcome_mut().name = own),
        classes: Vec<ClassRule> =>
            (|it| it.outcome().classes.clone(), |it, own| it.outcome_mut().classes = own),
        threshold: Option<f64> =>
            (|it| it.outcome().threshold, |it, own| it.outcome_mut().threshold = own),
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        as_number: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        follow_up: Option<FollowUp>,
        positive: Option<String> =>
            (|it| it.outcome().positive.clone(), |it, own| it.outcome_mut().positive = own),
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        further: Vec<OutcomeEntry> => (
            |it| it.outcomes.iter().skip(1).cloned().map(Into::into).collect(),
            |it, others| it.outcomes.extend(others.into_iter().map(Into::into))
        ),
        subset: Vec<SampleFilter>,
        patients: Patients,
        #[serde(skip_serializing_if = "Option::is_none")]
        cohort: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        batch: Option<String>,
        candidates: Vec<String>,
    }
}

layout! {
    OutcomeEntry for OutcomeColumn {
        outcome: String = name,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        classes: Vec<ClassRule>,
        threshold: Option<f64>,
        positive: Option<String>,
    }
}
