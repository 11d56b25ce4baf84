//! DIANA (Kaufman and Rousseeuw 1990), with running sums in place of fresh averages.

use super::{Square, Tree};

#[derive(Clone, Copy)]
struct Member {
    point: usize,
    /// Sums of distances: to its whole cluster, and to the splinter group alone.
    to_cluster: f64,
    to_splinter: f64,
    has_left: bool,
}

impl Tree {
    /// The height of a split is the diameter of the cluster that it parts.
    pub fn divisive(square: &Square) -> Self {
        let member = |point| {
            let to_cluster = square.row(point).iter().map(|&distance| f64::from(distance)).sum();
            Member { point, to_cluster, to_splinter: 0.0, has_left: false }
        };
        let mut members: Vec<Member> = (0..square.count).map(member).collect();
        // How a cluster splits does not depend on when, so diameters can wait until the end.
        let (mut spans, mut whole, mut scratch) = (vec![], vec![(0, square.count)], vec![]);
        while let Some((start, end)) = whole.pop() {
            if end - start > 1 {
                let cluster = &mut members[start..end];
                break_away(cluster, square);
                let border = start + part(cluster, &mut scratch);
                spans.push([start, border, end]);
                whole.extend([(start, border), (border, end)]);
            }
        }
        let order: Vec<usize> = members.iter().map(|member| member.point).collect();
        let mut splits = diameters(&spans, &order, square);
        // Stable, so that a parent stays ahead of a child as wide as itself.
        splits.sort_by(|a, b| b.1.total_cmp(&a.1));
        let (borders, heights) = splits.into_iter().unzip();
        Self { order, borders, heights }
    }
}

/// The most remote member leaves, then each that is on average nearer to those who left.
fn break_away(cluster: &mut [Member], square: &Square) {
    let further = |best: usize, other: usize| {
        if cluster[other].to_cluster > cluster[best].to_cluster { other } else { best }
    };
    let mut next = (1..cluster.len()).fold(0, further);
    for gone in 1..cluster.len() {
        cluster[next].has_left = true;
        let (row, others) = (square.row(cluster[next].point), cluster.len() - gone - 1);
        let mut keenest = 0.0;
        for (place, member) in cluster.iter_mut().enumerate() {
            member.to_splinter += f64::from(row[member.point]);
            // The difference of the two averages, times both of their counts.
            let to_rest = member.to_cluster - member.to_splinter;
            let urge = to_rest * gone as f64 - member.to_splinter * others as f64;
            if urge > keenest && !member.has_left {
                (keenest, next) = (urge, place);
            }
        }
        if keenest == 0.0 {
            return;
        }
    }
}

/// Puts the splinter group first, makes each part a cluster, and returns the size of the first.
fn part(cluster: &mut [Member], scratch: &mut Vec<Member>) -> usize {
    scratch.clear();
    scratch.extend(cluster.iter().filter(|member| member.has_left));
    let gone = scratch.len();
    scratch.extend(cluster.iter().filter(|member| !member.has_left));
    for (place, old) in cluster.iter_mut().zip(scratch) {
        let to_cluster =
            if old.has_left { old.to_splinter } else { old.to_cluster - old.to_splinter };
        *place = Member { point: old.point, to_cluster, to_splinter: 0.0, has_left: false };
    }
    gone
}

/// Each span's border and diameter. Parents come before children, so each pair is read once.
fn diameters(spans: &[[usize; 3]], order: &[usize], square: &Square) -> Vec<(usize, f32)> {
    let (mut widest_from, mut splits) = (vec![0f32; order.len()], vec![]);
    for &[start, border, end] in spans.iter().rev() {
        let mut widest = widest_from[start].max(widest_from[border]);
        let mut parts = [&order[start..border], &order[border..end]];
        parts.sort_by_key(|part| part.len());
        for row in parts[0].iter().map(|&point| square.row(point)) {
            // Distances are not negative, so their bits sort as they do, and faster.
            let bits = parts[1].iter().map(|&other| row[other].to_bits()).max();
            widest = widest.max(f32::from_bits(bits.unwrap_or(0)));
        }
        widest_from[start] = widest;
        splits.push((border, widest));
    }
    splits.reverse();
    splits
}
