//! The Broad Institute's formats, which GenePattern and GSEA share.

pub(super) mod cls;
pub(super) mod gct;
pub(super) mod gmt;
pub(super) mod res;
