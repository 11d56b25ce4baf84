//! `fewgenes methods`: the methods, their settings and the classifiers.

use fewgenes::catalogue::METHODS;
use fewgenes::classify::CLASSIFIERS;
use std::fmt::Write;

pub fn run() -> crate::Outcome {
    let mut out = String::new();
    writeln!(out, "Methods (--method), with their settings (--set KEY=VALUE) at their defaults")?;
    for method in METHODS {
        writeln!(out, "\n{}: {}\n  {}", method.id, method.name, method.advice)?;
        for setting in method.settings() {
            writeln!(
                out,
                "  {}={}\n      {} Takes {}.",
                setting.key,
                setting.default,
                setting.help,
                setting.kind.expected()
            )?;
        }
    }
    writeln!(out, "\nClassifiers (--classifier)\n")?;
    for choice in CLASSIFIERS {
        writeln!(out, "{}: {}", choice.id, choice.advice)?;
    }
    crate::terminal::print(&out)
}
