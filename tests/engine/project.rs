//! Rules about the project's own files that no compiler checks.

use std::fs;
use std::path::{Path, PathBuf};

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.into()],
    }
}

#[test]
fn a_module_imports_only_from_those_before_it_in_the_architecture() {
    let page = fs::read_to_string("docs/architecture.md").unwrap();
    let table = page.split("| Module |").nth(1).unwrap().split("\n\n").next().unwrap();
    let names = table.lines().filter_map(|row| row.strip_prefix("| ")?.split(" |").next());
    let floors: Vec<&str> = names.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect();
    let floor = |module: &str| {
        // The macro `text!` is exported from the root.
        let module = if module == "text" { "report" } else { module };
        let floor = floors.iter().position(|&known| known == module);
        floor.unwrap_or_else(|| panic!("“{module}” is not in the table of docs/architecture.md"))
    };
    for path in sources(Path::new("src")) {
        let module = path.iter().nth(1).unwrap().to_str().unwrap().trim_end_matches(".rs");
        if ["bin", "lib"].contains(&module) {
            continue;
        }
        for rest in fs::read_to_string(&path).unwrap().split("crate::").skip(1) {
            let used = rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
            assert!(floor(used) <= floor(module), "{} imports {used}", path.display());
        }
    }
}

/// The files of the page that one of them declares or imports.
fn page_imports(file: &Path) -> Vec<PathBuf> {
    let (root, folder) = (Path::new("src/bin/app"), file.parent().unwrap());
    let text = fs::read_to_string(file).unwrap();
    // The deepest file along a path such as `session::data::Data`.
    let resolve = |base: &Path, path: &str| {
        let (mut place, mut found) = (base.to_owned(), base.join("mod.rs"));
        for name in path.trim().split("::") {
            place.push(name.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap());
            let files = [place.with_extension("rs"), place.join("mod.rs")];
            let Some(file) = files.into_iter().find(|file| file.is_file()) else { break };
            found = file;
        }
        found
    };
    let parent = if file.ends_with("mod.rs") { folder.parent().unwrap() } else { folder };
    let mut imports = Vec::new();
    for (start, base) in [("crate::", root), ("super::", parent), ("mod ", folder)] {
        for rest in text.split(start).skip(1).map(|rest| rest.split(';').next().unwrap()) {
            let paths = rest.strip_prefix('{').map_or(vec![rest], |list| list.split(',').collect());
            imports.extend(paths.into_iter().map(|path| resolve(base, path)));
        }
    }
    imports.retain(|import| import.is_file() && import != file);
    imports
}

#[test]
fn no_files_of_the_page_import_one_another_in_a_circle() {
    let files = sources(Path::new("src/bin/app"));
    let mut left: Vec<_> = files.iter().map(|file| (file, page_imports(file))).collect();
    assert!(left.iter().map(|(_, imports)| imports.len()).sum::<usize>() > files.len());
    while let Some(at) = left.iter().position(|(_, imports)| imports.is_empty()) {
        let (done, _) = left.swap_remove(at);
        left.iter_mut().for_each(|(_, imports)| imports.retain(|import| import != done));
    }
    assert!(left.is_empty(), "these are in a circle, or import one: {left:#?}");
}

#[test]
fn the_page_the_service_worker_and_the_host_give_one_security_policy() {
    let headers = fs::read_to_string("www/_headers").unwrap();
    let [page, worker] = ["index.html", "www/sw.js"].map(|path| fs::read_to_string(path).unwrap());
    let headers = headers.lines().filter_map(|line| line.strip_prefix("  ")?.split_once(": "));
    let headers: Vec<(&str, &str)> = headers.collect();
    for (name, value) in &headers {
        assert!([name, value].iter().all(|it| worker.contains(&format!("\"{it}\""))), "{name}");
    }
    let (_, policy) = headers.iter().find(|(name, _)| *name == "Content-Security-Policy").unwrap();
    assert!(page.contains(&format!("content=\"{policy}\"")));
}
