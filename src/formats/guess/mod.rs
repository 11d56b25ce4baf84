//! What a table, and each of its rows and columns, is for, where no format says.

pub(super) mod columns;
pub(super) mod header;
pub(super) mod layout;
pub(super) mod orientation;
pub(super) mod roles;
mod summaries;
pub(super) mod survey;
pub(super) mod words;
