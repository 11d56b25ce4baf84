//! What a user gives to score patients with: a model's file, or a signature's table.

use super::FileError;
use crate::formats::{SignatureTable, TableError};
use crate::model::LockedModel;

pub enum Scorer {
    Model(Box<LockedModel>),
    Fixed(SignatureTable),
}

#[derive(Debug, thiserror::Error)]
pub enum ScorerError {
    #[error(transparent)]
    Model(#[from] FileError),
    #[error("{0} (It is no model.json, so it was read as a signature.)")]
    Table(#[from] TableError),
}

impl Scorer {
    /// JSON is taken for a model, and anything else for a signature.
    pub fn read(name: &str, bytes: &[u8]) -> Result<Self, ScorerError> {
        let start = bytes.iter().find(|byte| byte.is_ascii_graphic());
        if name.to_lowercase().ends_with(".json") || matches!(start, Some(b'{')) {
            return Ok(Self::Model(LockedModel::from_json(name, bytes)?.into()));
        }
        let table = SignatureTable::decode(name, bytes)?;
        table.weights()?;
        Ok(Self::Fixed(table))
    }
}
