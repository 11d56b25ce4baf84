//! Small symmetric positive definite systems.

use ndarray::Array2;

/// Keeps a singular matrix solvable.
const SMALLEST_PIVOT: f64 = 1e-12;

/// The lower-triangular `L` with `L Lᵀ` equal to a matrix.
pub(crate) struct Cholesky(Array2<f64>);

impl Cholesky {
    /// Reads only the lower triangle.
    pub(crate) fn decompose(mut matrix: Array2<f64>) -> Self {
        // Once a column is known, its part of every later cell is added, a row at a time. Unlike a
        // sum for each cell in turn, that is SIMD work.
        let (size, mut column) = (matrix.nrows(), vec![]);
        let mut known = vec![0.0; size * size];
        for j in 0..size {
            let pivot = (matrix[[j, j]] - known[j * size + j]).max(SMALLEST_PIVOT).sqrt();
            matrix[[j, j]] = pivot;
            column.clear();
            for i in j + 1..size {
                let cell = (matrix[[i, j]] - known[i * size + j]) / pivot;
                matrix[[i, j]] = cell;
                column.push(cell);
                let later = &mut known[i * size + j + 1..];
                later.iter_mut().zip(&column).for_each(|(sum, other)| *sum += cell * other);
            }
        }
        Self(matrix)
    }

    pub(crate) fn solve(&self, mut right: Vec<f64>) -> Vec<f64> {
        let (lower, size) = (&self.0, right.len());
        for i in 0..size {
            let known: f64 = (0..i).map(|k| lower[[i, k]] * right[k]).sum();
            right[i] = (right[i] - known) / lower[[i, i]];
        }
        for i in (0..size).rev() {
            let known: f64 = (i + 1..size).map(|k| lower[[k, i]] * right[k]).sum();
            right[i] = (right[i] - known) / lower[[i, i]];
        }
        right
    }

    /// The diagonal of the matrix's inverse.
    pub(crate) fn inverse_diagonal(&self) -> Vec<f64> {
        let size = self.0.nrows();
        (0..size).map(|i| self.solve((0..size).map(|j| f64::from(i == j)).collect())[i]).collect()
    }
}
