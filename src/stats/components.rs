//! The first principal components, by power iteration: enough for a picture.

use super::Seed;
use super::vector::{add_scaled, dot};
use rand::RngExt;

const ITERATIONS: usize = 60;

/// Each point's score on the first `N` components, and the share of the variance on each.
/// `points` has the coordinates of one point after another.
pub(crate) fn principal<const N: usize>(
    points: &[f32],
    dimensions: usize,
) -> (Vec<[f32; N]>, [f32; N]) {
    let (mut rest, count) = (points.to_vec(), points.len() / dimensions);
    let mut centre = vec![0.0; dimensions];
    points.chunks(dimensions).for_each(|point| add_scaled(&mut centre, 1.0 / count as f32, point));
    rest.chunks_mut(dimensions).for_each(|point| add_scaled(point, -1.0, &centre));
    let total = dot(&rest, &rest).max(f32::MIN_POSITIVE);

    let (mut scores, mut shares, mut rng) = (vec![[0.0; N]; count], [0.0; N], Seed::new(1).rng());
    let mut next = vec![0.0; dimensions];
    for (component, share) in shares.iter_mut().enumerate() {
        let mut axis: Vec<f32> = (0..dimensions).map(|_| rng.random()).collect();
        for _ in 0..ITERATIONS {
            next.fill(0.0);
            rest.chunks(dimensions)
                .for_each(|point| add_scaled(&mut next, dot(point, &axis), point));
            let length = dot(&next, &next).sqrt().max(f32::EPSILON);
            axis.iter_mut().zip(&next).for_each(|(axis, next)| *axis = next / length);
        }
        for (point, scores) in rest.chunks_mut(dimensions).zip(&mut scores) {
            scores[component] = dot(point, &axis);
            *share += scores[component] * scores[component] / total;
            add_scaled(point, -scores[component], &axis);
        }
    }
    (scores, shares)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_tilted_cross_has_its_arms_as_components() {
        let points = [4.0, 5.0, -2.0, -3.0, 3.0, -0.5, -1.0, 2.5];
        let (scores, shares) = super::principal::<3>(&points, 2);
        let close = |a: [f32; 3], b: [f32; 3]| (0..3).all(|i| (a[i].abs() - b[i]).abs() < 1e-4);
        assert!(close(shares, [0.8, 0.2, 0.0]), "{shares:?}");
        assert!(close(scores[0], [5.0, 0.0, 0.0]) && close(scores[2], [0.0, 2.5, 0.0]));
    }
}
