//! Each gene's means and spread by class: one pass that every ranker and scaler shares.

/// Genes handled together, so that their running sums stay in the first-level cache.
const BLOCK: usize = 1024;
/// A gene that is constant within each class gets this share of its variance between them.
const FLATTEST: f32 = 1e-3;

#[derive(Clone, Debug)]
pub struct ClassMoments {
    /// Samples in each class.
    pub counts: Vec<usize>,
    /// `means[class][gene]`; zero for a class with no sample.
    pub means: Vec<Vec<f32>>,
    pub grand_means: Vec<f32>,
    /// Sums of squares within and between classes, by gene.
    pub within: Vec<f32>,
    pub between: Vec<f32>,
    /// The spread within classes, by gene. Never zero for a gene that varies at all.
    pub pooled_deviations: Vec<f32>,
}

impl ClassMoments {
    pub(super) fn compute(profiles: &[&[f32]], labels: &[usize], classes: usize) -> Self {
        let genes = profiles.first().map_or(0, |profile| profile.len());
        let (mut counts, mut means, mut squares) = (vec![], vec![], vec![]);
        for class in 0..classes {
            let members = profiles.iter().zip(labels).filter(|(_, label)| **label == class);
            let members: Vec<&[f32]> = members.map(|(profile, _)| *profile).collect();
            let (class_means, class_squares) = means_and_squares(&members, genes);
            counts.push(members.len());
            means.push(class_means);
            squares.push(class_squares);
        }
        // Merging one class at a time leaves a constant gene with exactly no spread.
        let mut grand_means = vec![0.0; genes];
        let (mut within, mut between) = (grand_means.clone(), grand_means.clone());
        let mut merged = 0.0;
        for class in (0..classes).filter(|&class| counts[class] > 0) {
            let share = counts[class] as f32 / (merged + counts[class] as f32);
            for ((grand, between), mean) in
                grand_means.iter_mut().zip(&mut between).zip(&means[class])
            {
                let gap = mean - *grand;
                *grand += share * gap;
                *between += merged * share * gap * gap;
            }
            within.iter_mut().zip(&squares[class]).for_each(|(sum, squares)| *sum += squares);
            merged += counts[class] as f32;
        }
        let pooled = |(within, between): (&f32, &f32)| {
            ((within + FLATTEST * between) / merged + f32::MIN_POSITIVE).sqrt()
        };
        let pooled_deviations = within.iter().zip(&between).map(pooled).collect();
        Self { counts, means, grand_means, within, between, pooled_deviations }
    }

    /// The standard deviation over all samples.
    pub fn deviation(&self, gene: usize) -> f32 {
        let freedom = self.counts.iter().sum::<usize>().max(2) - 1;
        ((self.within[gene] + self.between[gene]) / freedom as f32).sqrt()
    }
}

/// Sums distances from the first profile, since raw squares would cancel in single precision.
fn means_and_squares(profiles: &[&[f32]], genes: usize) -> (Vec<f32>, Vec<f32>) {
    let (mut means, mut squares) = (vec![0.0; genes], vec![0.0; genes]);
    let Some((origin, others)) = profiles.split_first() else { return (means, squares) };
    let count = profiles.len() as f32;
    for (block, (sums, squares)) in
        means.chunks_mut(BLOCK).zip(squares.chunks_mut(BLOCK)).enumerate()
    {
        let size = sums.len();
        let range = block * BLOCK..block * BLOCK + size;
        let (origin, squares) = (&origin[range.clone()], &mut squares[..size]);
        // Four profiles a pass quarter the loads and stores; the origin pads at no distance.
        for group in others.chunks(4) {
            let [a, b, c, d] =
                std::array::from_fn(|i| group.get(i).map_or(origin, |p| &p[range.clone()]));
            let (origin, a, b, c, d) =
                (&origin[..size], &a[..size], &b[..size], &c[..size], &d[..size]);
            for i in 0..size {
                let [a, b, c, d] =
                    [a[i] - origin[i], b[i] - origin[i], c[i] - origin[i], d[i] - origin[i]];
                sums[i] += (a + b) + (c + d);
                squares[i] += (a * a + b * b) + (c * c + d * d);
            }
        }
        for ((sum, squares), origin) in sums.iter_mut().zip(squares).zip(origin) {
            let shift = *sum / count;
            *squares = (*squares - *sum * shift).max(0.0);
            *sum = origin + shift;
        }
    }
    (means, squares)
}
