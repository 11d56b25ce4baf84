//! What each classifier does, for the methods section of a manuscript.

use super::Classifier;

impl Classifier {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Lda => "The genes were weighted by linear discriminant analysis (LDA).",
            Self::ShrinkageLda => {
                "The genes were weighted by linear discriminant analysis (LDA), with their correlations multiplied by n / (n + 300) for n training samples."
            }
            Self::RatioLda(_) => {
                "The genes were weighted by a linear discriminant whose covariance kept a fifth of each correlation and allowed for a change of laboratory. With several cohorts, or at least three clearly changed genes in each direction, the weights were constrained to sum to zero."
            }
            Self::Logistic => {
                "The genes were weighted by class-balanced ridge logistic regression."
            }
            Self::SvmGrid(_) | Self::Svm(_) => {
                "The classifier was a support vector machine (SVM) with class-balanced costs, whose parameters were chosen within the training samples."
            }
            Self::Neighbours(_) => {
                "Samples were classified by their nearest neighbours in Euclidean distance, with each vote divided by the size of its class."
            }
            Self::Pairs => {
                "The classifier compared the genes of each pair before standardisation, left out a pair with a missing value, and weighted the votes by naive Bayes."
            }
            Self::Forest => "The classifier was a random forest of 100 trees.",
            Self::MlKnn => "The classifier was ML-kNN, with ten neighbours.",
            Self::BpMll => {
                "The classifier was BP-MLL, a neural network with eight hidden units that was trained for 30 epochs."
            }
        }
    }
}
