//! Compares a plan with the disk. `--dry-run`, `--check` and the real run all act on the result.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::ignore_file::{SECRET_PATTERNS, with_lines};
use super::source::LOCK_FILE;
use super::{Project, SETTINGS_FILE, Settings, SpecSource, local, package};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{self, Access, plain_text};
use crate::generate::{self, File, GENERATED_FOLDER, HANDLER_FOLDER, Owner, Plan, seal};
use crate::import::link::Changes;

const GITIGNORE: &str = ".gitignore";

pub struct Survey {
    pub changes: Vec<Change>,
    /// The settings once the changes are made.
    pub settings: Settings,
    /// Handlers that still return the error which says so.
    pub unwritten: Vec<String>,
    /// Handlers whose tool has gone. They stay on disk, outside the build.
    pub orphans: Vec<String>,
    /// What became of a linked spec's tools since the last `sync`.
    pub tool_changes: Option<Changes>,
    /// True if the generated files were made from a spec that differs from this one.
    spec_changed: bool,
}

#[derive(Serialize)]
pub struct Change {
    /// Relative to the project, with forward slashes.
    pub path: String,
    #[serde(rename = "change")]
    pub verb: Verb,
    #[serde(skip)]
    displaces: Content,
    #[serde(skip)]
    bytes: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verb {
    Create,
    Update,
    Remove,
}

/// What a file holds before a change. All but bob-mcp's own is copied aside first.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Content {
    Ours,
    Formatted,
    /// Something that only the user could make again.
    Users,
}

impl Content {
    fn of_generated(text: &str) -> Self {
        match seal::state(text) {
            seal::State::Intact => Self::Ours,
            seal::State::Formatted => Self::Formatted,
            seal::State::Edited | seal::State::Absent => Self::Users,
        }
    }
}

struct Surveyor<'a> {
    project: &'a Project,
    survey: Survey,
    fits_shipped_lock: bool,
}

pub fn take(project: &Project, source: &SpecSource, plan: &Plan) -> Result<Survey> {
    let mut settings = project.settings.clone();
    let renamed = plan
        .handlers
        .iter()
        .filter(|handler| handler.tool != handler.stem);
    settings.handlers = renamed
        .map(|handler| (handler.tool.clone(), handler.stem.clone()))
        .collect();
    let survey = Survey {
        changes: Vec::new(),
        settings,
        unwritten: Vec::new(),
        orphans: Vec::new(),
        tool_changes: source.link.as_ref().and_then(|link| link.changes.clone()),
        spec_changed: true,
    };
    let mut surveyor = Surveyor {
        project,
        survey,
        fits_shipped_lock: true,
    };

    surveyor.spec(source, plan)?;
    // A resource may take the place of a file that nothing depends on, such as the README.
    for file in plan
        .files
        .iter()
        .filter(|file| !source.resource_files.contains_key(&file.path))
    {
        surveyor.planned(file)?;
    }
    surveyor.left_over(plan)?;
    let old = surveyor.read(SETTINGS_FILE)?;
    let bytes = surveyor
        .survey
        .settings
        .write_over(old.as_deref().unwrap_or_default());
    let is_new = old.is_none();
    surveyor.put(SETTINGS_FILE, old, bytes, Content::Ours);
    // The settings mark a new folder as a project, and record for an old one what has been done.
    if is_new {
        surveyor.survey.changes.rotate_right(1);
    }
    Ok(surveyor.survey)
}

impl Surveyor<'_> {
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        files::read_if_present(&self.project.folder.join(path))
    }

    fn put(&mut self, path: &str, old: Option<Vec<u8>>, bytes: Vec<u8>, holds: Content) {
        let verb = match &old {
            None => Verb::Create,
            Some(old) if *old == bytes => return,
            Some(_) => Verb::Update,
        };
        self.survey.changes.push(Change {
            path: path.to_owned(),
            verb,
            displaces: old.map_or(Content::Ours, |_| holds),
            bytes,
        });
    }

    fn remove(&mut self, path: String, displaces: Content) {
        self.survey.changes.push(Change {
            path,
            verb: Verb::Remove,
            displaces,
            bytes: Vec::new(),
        });
    }

    /// The project's copy of the spec, and of the files that it names.
    fn spec(&mut self, source: &SpecSource, plan: &Plan) -> Result<()> {
        for other in self
            .project
            .spec_files()
            .iter()
            .filter(|path| !path.ends_with(&source.file_name))
        {
            self.remove(self.relative(other), Content::Users);
        }
        if let Some(link) = &source.link {
            let (old, text) = (self.read(LOCK_FILE)?, link.lock.write());
            if old.as_deref().map(plain_text).as_ref() != Some(&text) {
                self.put(LOCK_FILE, old, text.into(), Content::Ours);
            }
        }
        let copies = source.copies();
        for (path, bytes) in source
            .resource_files
            .iter()
            .chain(copies.iter().map(|(path, bytes)| (path, *bytes)))
            .chain([(&source.file_name, &source.bytes)])
        {
            let is_needed = |file: &File| {
                file.path.eq_ignore_ascii_case(path) && file.owner != Owner::UserAtStart
            };
            let top = path.split('/').next().unwrap_or_default();
            if plan.files.iter().any(is_needed)
                || path.starts_with(GENERATED_FOLDER)
                || [
                    SETTINGS_FILE,
                    local::FOLDER,
                    "node_modules",
                    "dist",
                    "target",
                ]
                .contains(&top)
            {
                let fault = source.resource_error(
                    path,
                    format!("the project needs the path {path} for itself"),
                );
                return Err(fault
                    .help("move the file into a folder such as resources/")
                    .into());
            }
            self.put(path, self.read(path)?, bytes.clone(), Content::Users);
        }
        Ok(())
    }

    fn planned(&mut self, file: &File) -> Result<()> {
        let old = self.read(&file.path)?;
        let text = old.as_deref().map(plain_text);
        let is_handler = file.path.starts_with(HANDLER_FOLDER);
        if is_handler
            && text
                .as_ref()
                .unwrap_or(&file.content)
                .contains(generate::UNWRITTEN)
        {
            self.survey.unwritten.push(file.path.clone());
        }
        if file.path.ends_with(generate::MANIFEST_FILE) {
            self.survey.spec_changed = text.as_deref().and_then(generate::spec_checksum)
                != generate::spec_checksum(&file.content);
        }
        let fresh = file.content.as_bytes();
        let is_starting = self.project.local.is_unfinished;
        match (file.owner, old, text) {
            (Owner::Package, old, _) => self.package(file, old)?,
            (Owner::UserAtStart, None, _) if !is_starting => {}
            (Owner::Lock, _, _) if !self.fits_shipped_lock => {}
            (_, None, _) | (_, _, None) => {
                self.put(&file.path, None, fresh.to_vec(), Content::Ours)
            }
            (_, _, Some(text)) if text == file.content => {}
            (Owner::Generator, _, Some(text)) if seal::is_current(&text, &file.content) => {}
            (Owner::Generator, old, Some(text)) => self.put(
                &file.path,
                old,
                fresh.to_vec(),
                Content::of_generated(&text),
            ),
            (Owner::Lock, old, Some(text)) => {
                let settings = &self.project.settings;
                if generate::is_shipped_lock(
                    settings.language,
                    &generate::package_name(&settings.name),
                    &text,
                ) {
                    self.put(&file.path, old, fresh.to_vec(), Content::Ours);
                }
            }
            (Owner::User, Some(old), _) if file.path == GITIGNORE => {
                let needed = if is_starting {
                    &file.content
                } else {
                    SECRET_PATTERNS
                };
                let bytes = with_lines(&old, needed);
                self.put(&file.path, Some(old), bytes, Content::Ours);
            }
            (Owner::User | Owner::UserAtStart, _, _) => {}
        }
        Ok(())
    }

    fn package(&mut self, file: &File, old: Option<Vec<u8>>) -> Result<()> {
        let path = self.project.folder.join(&file.path);
        let fresh = package::parse(&path, file.content.as_bytes())?;
        self.survey.settings.managed = package::managed(fresh.value());
        let bytes = match &old {
            None => file.content.clone().into_bytes(),
            Some(old) => {
                let settings = &self.project.settings;
                let bytes = package::merge(
                    &package::parse(&path, old)?,
                    old,
                    &fresh,
                    &settings.managed,
                    |name| self.users_code_names(name),
                )?;
                self.fits_shipped_lock = package::fits_shipped_lock(
                    package::parse(&path, &bytes)?.value(),
                    fresh.value(),
                    settings.language,
                );
                bytes
            }
        };
        self.put(&file.path, old, bytes, Content::Ours);
        Ok(())
    }

    fn users_code_names(&self, dependency: &str) -> bool {
        let spellings = [
            format!("\"{dependency}"),
            format!("'{dependency}"),
            format!("{}::", dependency.replace('-', "_")),
        ];
        let generated = self.project.folder.join(GENERATED_FOLDER);
        let own = ["src", "test", "tests"]
            .into_iter()
            .flat_map(|folder| self.files_in(folder))
            .filter(|path| !path.starts_with(&generated));
        // `String::` does not name the crate `ring`.
        let names = |code: &str, spelling: &str| {
            code.match_indices(spelling).any(|(at, _)| {
                spelling.starts_with(['"', '\'']) || !code[..at].ends_with(char::is_alphanumeric)
            })
        };
        own.flat_map(fs::read_to_string)
            .any(|code| spellings.iter().any(|spelling| names(&code, spelling)))
    }

    /// Generated files and handlers that the plan no longer has.
    fn left_over(&mut self, plan: &Plan) -> Result<()> {
        let planned: HashSet<&str> = plan.files.iter().map(|file| file.path.as_str()).collect();
        let unplanned = |folder: &str| -> Vec<String> {
            let paths = self
                .files_in(folder)
                .into_iter()
                .map(|path| self.relative(&path));
            paths
                .filter(|path| !planned.contains(path.as_str()))
                .collect()
        };
        let (generated, handlers) = (unplanned(GENERATED_FOLDER), unplanned(HANDLER_FOLDER));
        for path in generated {
            let text = plain_text(&self.read(&path)?.unwrap_or_default());
            if seal::state(&text) != seal::State::Absent {
                self.remove(path, Content::of_generated(&text));
            }
        }
        for path in handlers {
            // The user may keep helpers here too. Only a handler imports a tool's own types.
            let code = plain_text(&self.read(&path)?.unwrap_or_default());
            let stem = Path::new(&path)
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy();
            let is_handler = code.contains(&format!("types/{stem}."))
                || code.contains(&format!("types::{stem}"));
            if is_handler && path.ends_with(self.project.settings.language.extension()) {
                self.survey.orphans.push(path.clone());
            }
        }
        Ok(())
    }

    fn files_in(&self, folder: &str) -> Vec<PathBuf> {
        let is_lasting = |path: &Path| !path.file_name().is_some_and(files::is_temporary);
        files::files_below(&self.project.folder.join(folder), is_lasting)
    }

    fn relative(&self, path: &Path) -> String {
        files::forward_slashes(path.strip_prefix(&self.project.folder).unwrap_or(path))
    }
}

impl Survey {
    /// True if the files do not follow from the spec. What another version of bob-mcp would
    /// write differently is an upgrade, and no drift.
    pub fn has_drifted(&self, project: &Project) -> bool {
        let is_users_doing = |change: &Change| {
            change.displaces == Content::Users || change.path.starts_with(HANDLER_FOLDER)
        };
        let is_upgrade = project.settings.is_from_another_version()
            && !self.spec_changed
            && !self.changes.iter().any(is_users_doing);
        let is_upkeep = |change: &Change| change.path == GITIGNORE && change.verb == Verb::Update;
        !self.changes.iter().all(is_upkeep) && !is_upgrade
    }

    /// An error for each generated file that was edited by hand.
    pub fn hand_edits(&self, project: &Path) -> Vec<Diagnostic> {
        let edited = self.changes.iter().filter(|change| {
            change.displaces == Content::Users && change.path.starts_with(GENERATED_FOLDER)
        });
        let fault = |change: &Change| {
            let path = project.join(&change.path);
            Diagnostic::error(format!("{} was edited by hand", path.display()))
                .help("move the edit to the spec or a handler; `--force` then sets it aside")
        };
        edited.map(fault).collect()
    }

    /// A warning for each handler whose tool has gone.
    pub fn orphan_warnings(&self) -> Vec<Diagnostic> {
        let warning = |path: &String| {
            Diagnostic::warning(format!(
                "{path} has no tool in the spec, and is left out of the build"
            ))
            .help("if the tool was renamed, move its code to the new handler; else delete it")
        };
        self.orphans.iter().map(warning).collect()
    }

    /// Makes the changes. Returns the folder of copies, if any of the user's files were replaced.
    pub fn apply(&self, project: &Path) -> Result<Option<PathBuf>> {
        let may_hold_one = |path: &Path| super::is_source(path) || path.starts_with(local::FOLDER);
        for stale in files::files_below(project, may_hold_one)
            .iter()
            .filter(|path| path.file_name().is_some_and(files::is_temporary))
        {
            let _ = fs::remove_file(stale);
        }
        let mut numbered = (1..).map(|number| {
            project
                .join(local::FOLDER)
                .join(format!("replaced-{number}"))
        });
        let copies = numbered.find(|folder| !folder.exists()).filter(|_| {
            self.changes
                .iter()
                .any(|change| change.displaces != Content::Ours)
        });
        for change in &self.changes {
            let path = project.join(&change.path);
            if let Some(copies) = copies
                .as_ref()
                .filter(|_| change.displaces != Content::Ours)
            {
                files::write(
                    &copies.join(&change.path),
                    &crate::diagnostic::read_bytes(&path)?,
                    Access::Ordinary,
                )?;
            }
            if change.verb == Verb::Remove {
                fs::remove_file(&path).map_err(|error| Diagnostic::io("remove", &path, &error))?;
                // This succeeds only for a folder that is now empty.
                let _ = path.parent().map(fs::remove_dir);
            } else {
                files::write(&path, &change.bytes, Access::Ordinary)?;
            }
        }
        Ok(copies)
    }
}
