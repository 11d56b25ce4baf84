use super::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Coordinates on a coarse grid, so that ties and equal points are common.
fn points() -> impl Strategy<Value = (Vec<f32>, usize)> {
    (1usize..45, 1usize..6).prop_flat_map(|(count, dimensions)| {
        let coordinate = (0u8..4).prop_map(|step| 100.0 + f32::from(step));
        (prop::collection::vec(coordinate, count * dimensions), Just(dimensions))
    })
}

fn trees(square: &Square) -> [Tree; 3] {
    [Tree::average(square), Tree::divisive(square), Tree::centroid(square)]
}

fn silhouette_by_definition(tree: &Tree, square: &Square, count: usize) -> f32 {
    let clusters = tree.clusters(count);
    let width = |place: usize| {
        let row = square.row(tree.order[place]);
        let sum = |run: &Range<usize>| run.clone().map(|other| row[tree.order[other]]).sum::<f32>();
        let (own, others): (Vec<_>, Vec<_>) = clusters.iter().partition(|run| run.contains(&place));
        let within = sum(own[0]) / (own[0].len() - 1) as f32;
        let nearest = others.iter().map(|run| sum(run) / run.len() as f32).fold(f32::MAX, f32::min);
        Some((nearest - within) / nearest.max(within)).filter(|it| it.is_finite()).unwrap_or(0.0)
    };
    (0..square.count).map(width).sum::<f32>() / square.count as f32
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 100, ..Default::default() })]
    #[test]
    fn distances_are_euclidean_and_zero_between_equal_points((points, dimensions) in points()) {
        let square = Square::measure(&points, dimensions);
        for (row, a) in points.chunks(dimensions).enumerate() {
            for (b, &found) in points.chunks(dimensions).zip(square.row(row)) {
                let expected = a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum::<f32>().sqrt();
                prop_assert!((found - expected).abs() <= 1e-4 * expected, "{found} {expected}");
            }
        }
    }

    #[test]
    fn every_level_has_the_silhouette_of_the_definition((points, dimensions) in points()) {
        let square = Square::measure(&points, dimensions);
        for tree in trees(&square) {
            prop_assert!(tree.is_whole(square.count));
            prop_assert!(tree.heights.iter().all(|height| height.is_finite()));
            for (count, width) in (2..).zip(tree.silhouettes(&square, usize::MAX)) {
                prop_assert!((width - silhouette_by_definition(&tree, &square, count)).abs() < 1e-4);
            }
        }
    }
}

#[test]
fn forks_join_the_middles_of_their_branches() {
    let tree = Tree { order: vec![0, 1, 2, 3], borders: vec![1, 3, 2], heights: vec![0.0; 3] };
    assert_eq!(tree.forks(3), [[(0.5, None), (2.0, Some(1))], [(1.5, None), (2.5, None)]]);
}
