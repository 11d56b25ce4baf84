//! The file whose reading is on show.

use crate::session::data::Data;
use fewgenes::formats::{FileCorrections, FileReport, FileRole};
use leptos::prelude::*;

/// The file on show, and the way to change what is said about it.
#[derive(Clone, Copy)]
pub struct Shown {
    pub data: Data,
    pub report: Memo<Option<FileReport>>,
}

impl Shown {
    pub fn corrections(self) -> FileCorrections {
        self.report
            .read()
            .as_ref()
            .map(|report| self.data.corrections_of(&report.name))
            .unwrap_or_default()
    }

    pub fn correct(self, edit: impl FnOnce(&mut FileCorrections)) {
        if let Some(report) = self.report.get_untracked() {
            self.data.correct(|all| edit(all.files.entry(report.name).or_default()));
        }
    }

    pub fn role(self) -> FileRole {
        self.report.read().as_ref().map_or(FileRole::Ignored, |report| report.role)
    }

    /// A workbook has one sheet of values, so choosing one releases the others.
    pub fn set_role(self, role: FileRole) {
        let Some(FileReport { name, input, .. }) = self.report.get_untracked() else { return };
        let parts = untrack(|| self.data.reports());
        self.data.correct(|all| {
            let sheets =
                parts.iter().filter(|part| part.input == input && part.format.ends_with("sheet"));
            for sheet in sheets.filter(|_| role == FileRole::Expression) {
                if let Some(earlier) = all.files.get_mut(&sheet.name) {
                    earlier.role.take_if(|earlier| *earlier == role);
                }
            }
            all.files
                .insert(name, FileCorrections { role: Some(role), ..FileCorrections::default() });
        });
    }
}
