//! All pairwise distances, from a blocked matrix product.
//!
//! Matrix crates fuse multiplies with adds where they can, and then round unlike a browser. Here
//! each lane sums one pair's products in the order of the coordinates.

use wide::f32x8;

const LANES: usize = 8;
/// Rows of a tile: with its eight columns, as many sums as 128-bit registers can hold.
const ROWS: usize = 4;
/// Values that stay in the second-level cache while every row passes them.
const CACHED: usize = 32 * 1024;

/// The distance of each point to every later one, point after point.
#[derive(Clone)]
pub struct Pairs {
    pub(super) count: usize,
    pub(super) cells: Vec<f32>,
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

impl Pairs {
    /// `points` has the coordinates of one point after another.
    pub fn measure(points: &[f32], dimensions: usize) -> Self {
        let count = points.len() / dimensions;
        let blocks: Vec<Block> =
            points.chunks(LANES * dimensions).map(|some| Block::of(some, dimensions)).collect();
        let mut pairs = Self { count, cells: vec![0.0; count * count.saturating_sub(1) / 2] };
        let stride = CACHED.div_ceil(LANES * dimensions);
        for first in (0..blocks.len()).step_by(stride) {
            let end = blocks.len().min(first + stride);
            for (row, own) in blocks[..end].iter().enumerate() {
                for (column, other) in blocks[..end].iter().enumerate().skip(first.max(row)) {
                    pairs.store(row * LANES, column * LANES, own.distances::<0>(other));
                    pairs.store(row * LANES + ROWS, column * LANES, own.distances::<ROWS>(other));
                }
            }
        }
        pairs
    }

    /// `row` is below `column`.
    fn position(&self, row: usize, column: usize) -> usize {
        row * (2 * self.count - row - 3) / 2 + column - 1
    }

    #[inline]
    fn store(&mut self, first_row: usize, column: usize, tile: [f32x8; ROWS]) {
        for (row, distances) in (first_row..).zip(tile.map(f32x8::to_array)) {
            if row < column && column + LANES <= self.count {
                let start = self.position(row, column);
                self.cells[start..start + LANES].copy_from_slice(&distances);
            } else {
                for other in column.max(row + 1)..self.count.min(column + LANES) {
                    let position = self.position(row, other);
                    self.cells[position] = distances[other - column];
                }
            }
        }
    }
}

/// The same distances twice over, so that each point's lie together.
pub struct Square {
    pub(super) count: usize,
    cells: Vec<f32>,
}

impl Square {
    pub fn of(pairs: &Pairs) -> Self {
        /// Rows mirrored together, to fill whole cache lines.
        const BAND: usize = 16;
        let count = pairs.count;
        let mut cells = vec![0.0; count * count];
        for first in (0..count).step_by(BAND) {
            let band = first..count.min(first + BAND);
            for row in band.clone().filter(|row| row + 1 < count) {
                let later = &pairs.cells[pairs.position(row, row + 1)..][..count - row - 1];
                cells[row * count + row + 1..][..later.len()].copy_from_slice(later);
            }
            for column in first..count {
                for row in first..band.end.min(column) {
                    cells[column * count + row] = cells[row * count + column];
                }
            }
        }
        Self { count, cells }
    }

    pub fn pairs(&self) -> Pairs {
        let later: Vec<&[f32]> = (0..self.count).map(|row| &self.row(row)[row + 1..]).collect();
        Pairs { count: self.count, cells: later.concat() }
    }

    pub(super) fn row(&self, point: usize) -> &[f32] {
        &self.cells[point * self.count..][..self.count]
    }
}
