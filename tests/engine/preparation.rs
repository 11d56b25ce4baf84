//! What a fold learns about its training samples before any method sees them.

use fewgenes::cohort::Labels;
use fewgenes::prepare::{Fitted, Preparation, Profiles, Scale};

#[test]
fn a_missing_value_reads_as_its_training_mean_however_a_method_asks() {
    let (gap, unseen) = (f32::NAN, 50.0);
    let matrix = ndarray::array![
        [1.0, gap, 2.0, 6.0, unseen],
        [gap, gap, gap, 4.0, unseen],
        [7.0, 5.0, 8.0, 4.0, gap]
    ];
    let preparation = Preparation { scale: Some(Scale::AsGiven), ..Preparation::default() };
    let profiles = Profiles::of_matrix(matrix.view(), preparation);
    let fitted = Fitted::on(&profiles, &[0, 1, 2, 3]);
    let training = fitted.training(Labels::independent(vec![0, 0, 1, 1], 2), None);
    assert_eq!(training.candidates(), [0, 2]);
    let moments = training.moments();
    assert_eq!((moments.means[0][0], moments.within[0], moments.between[0]), (2.0, 10.0, 4.0));
    assert_eq!(training.panel(&[0]).gene(0)[1], 0.0);
    assert_eq!(training.profiles()[1], [3.0, 4.0, 5.0]);
    assert_eq!(training.subset(&[1, 3]).moments().grand_means[0], 4.5);
}
