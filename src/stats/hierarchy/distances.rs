//! All pairwise distances, from a blocked matrix product.
//!
//! Matrix crates fuse multiplies with adds where they can, and then round unlike a browser. Here
//! each lane sums one pair's products in the order of the coordinates.

use crate::stats::summary::best;
use wide::f32x8;

const LANES: usize = 8;
/// Rows of a tile: with its eight columns, as many sums as 128-bit registers can hold.
const ROWS: usize = 4;
/// Values that stay in the second-level cache while every row passes them.
const CACHED: usize = 32 * 1024;

/// The distance of each point to every other. Rows are padded to whole SIMD vectors.
pub struct Square {
    pub(super) count: usize,
    cells: Vec<f32>,
}

/// Eight points, side by side.
struct Block {
    /// Each coordinate less the point's mean, since a product of large values would cancel.
    centred: Vec<[f32; LANES]>,
    squares: [f32; LANES],
    /// Each mean, as a length along the diagonal.
    levels: [f32; LANES],
}

impl Block {
    fn of(points: &[f32], dimensions: usize) -> Self {
        let centred = vec![[0.0; LANES]; dimensions];
        let mut block = Self { centred, squares: [0.0; LANES], levels: [0.0; LANES] };
        for (lane, point) in points.chunks_exact(dimensions).enumerate() {
            let mean = point.iter().sum::<f32>() / dimensions as f32;
            block.levels[lane] = mean * (dimensions as f32).sqrt();
            for (centred, value) in block.centred.iter_mut().zip(point) {
                centred[lane] = value - mean;
                block.squares[lane] += centred[lane] * centred[lane];
            }
        }
        block
    }

    /// From `ROWS` of its points, starting at `FIRST`, to all of the other's.
    #[inline]
    fn distances<const FIRST: usize>(&self, other: &Self) -> [f32x8; ROWS] {
        let mut products = [f32x8::ZERO; ROWS];
        for (own, &others) in self.centred.iter().zip(&other.centred) {
            for (row, product) in products.iter_mut().enumerate() {
                *product += f32x8::splat(own[FIRST + row]) * f32x8::from(others);
            }
        }
        std::array::from_fn(|row| {
            let squares = f32x8::splat(self.squares[FIRST + row]) + f32x8::from(other.squares);
            let gap = f32x8::splat(self.levels[FIRST + row]) - f32x8::from(other.levels);
            ((squares - (products[row] + products[row])).abs() + gap * gap).sqrt()
        })
    }
}

impl Square {
    /// `points` has the coordinates of one point after another.
    pub fn measure(points: &[f32], dimensions: usize) -> Self {
        let blocks: Vec<Block> =
            points.chunks(LANES * dimensions).map(|some| Block::of(some, dimensions)).collect();
        let mut cells = vec![0.0; (LANES * blocks.len()).pow(2)];
        let mut store = |down: usize, across: usize, tile: [f32x8; LANES]| {
            let vectors = cells.as_chunks_mut::<LANES>().0;
            for (row, distances) in (LANES * down..).zip(tile) {
                vectors[row * blocks.len() + across] = distances.to_array();
            }
        };
        let stride = CACHED.div_ceil(LANES * dimensions);
        for first in (0..blocks.len()).step_by(stride) {
            let end = blocks.len().min(first + stride);
            for (row, own) in blocks[..end].iter().enumerate() {
                for (column, other) in blocks[..end].iter().enumerate().skip(first.max(row)) {
                    let ([a, b, c, d], [e, f, g, h]) =
                        (own.distances::<0>(other), own.distances::<ROWS>(other));
                    let tile = [a, b, c, d, e, f, g, h];
                    store(row, column, tile);
                    store(column, row, f32x8::transpose(tile));
                }
            }
        }
        Self { count: points.len() / dimensions, cells }
    }

    pub(super) fn row(&self, point: usize) -> &[f32] {
        &self.cells[point * self.count.next_multiple_of(LANES)..][..self.count]
    }

    /// The points, from the one whose neighbour is nearest to the most remote.
    pub(super) fn by_remoteness(&self) -> Vec<usize> {
        // Distances are not negative, so their bits sort as they do, and faster.
        let least = |cells: &[f32]| {
            cells.iter().fold(f32::INFINITY.to_bits(), |least, it| least.min(it.to_bits()))
        };
        let nearness = |point: usize| {
            let row = self.row(point);
            -f32::from_bits(least(&row[..point]).min(least(&row[point + 1..])))
        };
        best(&Vec::from_iter(0..self.count), self.count, nearness)
    }

    /// The distance of each of these points to every later one, point after point.
    pub(super) fn pairs(&self, points: &[usize]) -> Vec<f32> {
        let mut pairs = Vec::with_capacity(points.len() * points.len() / 2);
        for (place, &point) in points.iter().enumerate() {
            let row = self.row(point);
            pairs.extend(points[place + 1..].iter().map(|&other| row[other]));
        }
        pairs
    }
}
