//! The works that a methods paragraph may cite.

/// The first author, the year, and the reference.
#[rustfmt::skip]
const WORKS: &[(&str, &str, &str)] = &[
    ("Ambroise", "2002", "Ambroise C, McLachlan GJ. Selection bias in gene extraction on the basis of microarray gene-expression data. Proc Natl Acad Sci USA 2002;99:6562–6566."),
    ("Benjamini", "1995", "Benjamini Y, Hochberg Y. Controlling the false discovery rate: a practical and powerful approach to multiple testing. J R Stat Soc B 1995;57:289–300."),
    ("Besag", "1991", "Besag J, Clifford P. Sequential Monte Carlo p-values. Biometrika 1991;78:301–304."),
    ("Castellanos-Garzón", "2015", "Castellanos-Garzón JA, Ramos J. A gene selection approach based on clustering for classification tasks in colon cancer. ADCAIJ 2015;4(3):1–10."),
    ("Ding", "2005", "Ding C, Peng H. Minimum redundancy feature selection from microarray gene expression data. J Bioinform Comput Biol 2005;3:185–205."),
    ("Fayyad", "1993", "Fayyad UM, Irani KB. Multi-interval discretization of continuous-valued attributes for classification learning. Proc IJCAI 1993:1022–1027."),
    ("Fleuret", "2004", "Fleuret F. Fast binary feature selection with conditional mutual information. J Mach Learn Res 2004;5:1531–1555."),
    ("Hall", "2000", "Hall MA. Correlation-based feature selection for discrete and numeric class machine learning. Proc 17th Int Conf Machine Learning 2000:359–366."),
    ("Jungjit", "2016", "Jungjit S. New multi-label correlation-based feature selection methods for multi-label classification and application in bioinformatics. PhD thesis, University of Kent, 2016."),
    ("Kennedy", "1997", "Kennedy J, Eberhart RC. A discrete binary version of the particle swarm algorithm. IEEE International Conference on Systems, Man, and Cybernetics 1997;5:4104–4108."),
    ("Kononenko", "1994", "Kononenko I. Estimating attributes: analysis and extensions of RELIEF. Proc ECML 1994:171–182."),
    ("Lai", "2014", "Lai HM, Albrecht A, Steinhöfel K. A framework for high-throughput gene signatures with microarray-based brain cancer gene expression profiling data. Proc ICAART 2014:211–220."),
    ("Liu and Setiono", "1996", "Liu H, Setiono R. A probabilistic approach to feature selection: a filter solution. Proc ICML 1996:319–327."),
    ("Luque-Baena", "2014", "Luque-Baena RM, Urda D, Gonzalo Claros M, Franco L, Jerez JM. Robust gene signatures from microarray data using genetic algorithms enriched with biological pathway keywords. J Biomed Inform 2014, doi:10.1016/j.jbi.2014.01.006."),
    ("Nadeau", "2003", "Nadeau C, Bengio Y. Inference for the generalization error. Mach Learn 2003;52:239–281."),
    ("Nogueira", "2018", "Nogueira S, Sechidis K, Brown G. On the stability of feature selection algorithms. J Mach Learn Res 2018;18(174):1–54."),
    ("Pham", "2020", "Pham QH. Machine learning approaches for breast cancer survivability prediction. PhD thesis, University of Windsor, 2020."),
    ("Pudil", "1994", "Pudil P, Novovičová J, Kittler J. Floating search methods in feature selection. Pattern Recognit Lett 1994;15:1119–1125."),
    ("Rubin", "1981", "Rubin DB. The Bayesian bootstrap. Ann Stat 1981;9:130–134."),
    ("Sechidis et", "2011", "Sechidis K, Tsoumakas G, Vlahavas I. On the stratification of multi-label data. ECML PKDD 2011:145–158."),
    ("Smyth", "2004", "Smyth GK. Linear models and empirical Bayes methods for assessing differential expression in microarray experiments. Stat Appl Genet Mol Biol 2004;3:Article 3."),
    ("Subramanian", "2005", "Subramanian A, Tamayo P, Mootha VK, et al. Gene set enrichment analysis: a knowledge-based approach for interpreting genome-wide expression profiles. Proc Natl Acad Sci USA 2005;102:15545–15550."),
    ("Tan", "2005", "Tan AC, Naiman DQ, Xu L, Winslow RL, Geman D. Simple decision rules for classifying human cancers from gene expression profiles. Bioinformatics 2005;21:3896–3904."),
    ("Tibshirani", "2002", "Tibshirani RJ, Efron B. Pre-validation and inference in microarrays. Stat Appl Genet Mol Biol 2002;1:Article 1."),
    ("Tsamardinos", "2018", "Tsamardinos I, Greasidou E, Borboudakis G. Bootstrapping the out-of-sample predictions for efficient and accurate cross-validation. Mach Learn 2018;107:1895–1922."),
    ("Yang", "1999", "Yang HH, Moody J. Data visualization and feature selection: new algorithms for nongaussian data. Adv Neural Inf Process Syst 1999;12."),
    ("Yu", "2004", "Yu L, Liu H. Efficient feature selection via analysis of relevance and redundancy. J Mach Learn Res 2004;5:1205–1224."),
    ("Zou", "2005", "Zou H, Hastie T. Regularization and variable selection via the elastic net. J R Stat Soc B 2005;67:301–320."),
];

/// The works whose first author the text names, with the year before the next closing bracket.
pub(super) fn cited_in(text: &str) -> Vec<String> {
    let is_cited = |(author, year, _): &&(&str, &str, &str)| {
        text.split(author)
            .skip(1)
            .any(|rest| rest.split(')').next().is_some_and(|cited| cited.contains(year)))
    };
    WORKS.iter().filter(is_cited).map(|work| work.2.into()).collect()
}
