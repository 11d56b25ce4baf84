//! Samples that some discrete variables cannot tell apart, although their classes differ.

/// The groups that hold more than one class. A pure group stays pure, so it is forgotten.
#[derive(Clone)]
pub(crate) struct MixedGroups<'a> {
    classes: &'a [usize],
    /// Group after group, and class after class within a group.
    samples: Vec<usize>,
    ends: Vec<usize>,
}

impl<'a> MixedGroups<'a> {
    /// All samples as one group.
    pub(crate) fn new(classes: &'a [usize]) -> Self {
        let mut samples: Vec<usize> = (0..classes.len()).collect();
        samples.sort_by_key(|&sample| classes[sample]);
        Self { classes, ends: vec![samples.len()], samples }.split(|_| 0)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    fn groups(&self) -> impl Iterator<Item = &[usize]> {
        [0].iter().chain(&self.ends).zip(&self.ends).map(|(&start, &end)| &self.samples[start..end])
    }

    fn by_class<'g>(&self, group: &'g [usize]) -> impl Iterator<Item = &'g [usize]> {
        group.chunk_by(|&a, &b| self.classes[a] == self.classes[b])
    }

    /// The groups that remain once one more variable is known.
    pub(crate) fn split(&self, level: impl Fn(usize) -> u8) -> Self {
        let (mut samples, mut ends) = (Vec::with_capacity(self.samples.len()), vec![]);
        for group in self.groups() {
            for value in levels(group, &level) {
                let start = samples.len();
                samples.extend(group.iter().filter(|&&sample| level(sample) == value));
                if self.by_class(&samples[start..]).nth(1).is_some() {
                    ends.push(samples.len());
                } else {
                    samples.truncate(start);
                }
            }
        }
        Self { classes: self.classes, samples, ends }
    }

    /// How many samples would be outside their group's largest class after a [`Self::split`].
    pub(crate) fn inconsistency_after(&self, level: impl Fn(usize) -> u8) -> usize {
        let mut largest = 0;
        for group in self.groups() {
            for value in levels(group, &level) {
                let counts = self.by_class(group).map(|class| count(class, &level, value));
                largest += counts.max().unwrap_or(0);
            }
        }
        self.samples.len() - largest
    }

    /// Whether a variable's conditional mutual information with the class is above zero, tested
    /// exactly: it is zero only if every class of every group has the same mix of levels.
    pub(crate) fn is_informed_by(&self, level: impl Fn(usize) -> u8) -> bool {
        self.groups().any(|group| {
            levels(group, &level).any(|value| {
                let total = count(group, &level, value) as u64;
                self.by_class(group).any(|class| {
                    count(class, &level, value) as u64 * group.len() as u64
                        != total * class.len() as u64
                })
            })
        })
    }
}

fn levels(group: &[usize], level: impl Fn(usize) -> u8) -> impl Iterator<Item = u8> {
    0..=group.iter().map(|&sample| level(sample)).max().unwrap_or(0)
}

fn count(samples: &[usize], level: impl Fn(usize) -> u8, value: u8) -> usize {
    samples.iter().filter(|&&sample| level(sample) == value).count()
}
