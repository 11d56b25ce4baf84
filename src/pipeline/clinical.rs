//! A pipeline that reads clinical variables beside its genes.

use super::{Pipeline, Predictor};
use crate::classify::Model;
use crate::cohort::{Covariate, Scaling};
use crate::prepare::Adjustment;

impl Pipeline {
    /// Makes one weighted sum of the plain genes and the variables out of three steps: the
    /// adjustment of the genes, their model, and a regression on the variables and that model's
    /// contrasts. Nothing changes unless both models are linear.
    pub(crate) fn include_clinical(
        &mut self,
        variables: Vec<Covariate>,
        adjustment: &Adjustment,
        combination: Predictor,
    ) {
        let Predictor { genes: positions, scaling, model, link } = &mut self.predictor;
        let (Model::Linear(genes), Model::Linear(mut joint)) = (&*model, combination.model) else {
            return;
        };
        let (clinical, contrasts) = combination.scaling.split_at(variables.len());
        for (weights, intercept) in joint.weights.iter_mut().zip(&mut joint.intercepts) {
            let mut of_genes = vec![0.0; positions.len()];
            for ((weight, contrast), class) in
                weights.split_off(variables.len()).into_iter().zip(contrasts).zip(1..)
            {
                let per_unit = weight / f64::from(contrast.deviation);
                *intercept += per_unit
                    * (genes.intercepts[class] - genes.intercepts[0] - f64::from(contrast.mean));
                let gaps = genes.weights[class]
                    .iter()
                    .zip(&genes.weights[0])
                    .map(|(own, first)| own - first);
                of_genes.iter_mut().zip(gaps).for_each(|(sum, gap)| *sum += per_unit * gap);
            }
            for ((weight, variable), slopes) in
                weights.iter_mut().zip(clinical).zip(&adjustment.slopes)
            {
                let through = |((&gene, own), weight): ((&usize, &Scaling), &f64)| {
                    weight * f64::from(slopes[gene] * variable.deviation / own.deviation)
                };
                *weight -= positions.iter().zip(&*scaling).zip(&of_genes).map(through).sum::<f64>();
            }
            weights.splice(..0, of_genes);
        }
        scaling.extend(clinical);
        (*model, *link, self.clinical) = (Model::Linear(joint), combination.link, variables);
    }
}
