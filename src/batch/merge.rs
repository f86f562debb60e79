//! Joins the shards of a class into one output folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::folder::{self, Memory, OutFolder, is_same_place};
use super::publisher::Publisher;
use super::recall::Recall;
use super::settings::Assignment;
use super::shard::{Shard, Share, Whole};
use super::stored::Stored;
use super::warnings::Control;
use super::{ClassReport, Error, PublishSettings, upload};
use crate::outcome::{Student, Warning};
use crate::report::Summary;
use crate::text::counted;

const MOST_NAMED: usize = 20;

/// Copies the results in the shards' `folders` to `out`, and publishes them as one class.
pub fn run(
    folders: &[PathBuf],
    out: &Path,
    settings: &PublishSettings,
    colour: bool,
) -> Result<ClassReport, Error> {
    if folders.iter().any(|shard| is_same_place(shard, out)) {
        return Err(Error::usage(
            "--out is also named as a shard; give the merged results a folder of their own",
        ));
    }
    let _turn = folder::take_turn(out);
    upload::withdraw_earlier(out, &settings.policy)?;
    let shards = Shards::open(folders)?;
    let whole = &shards.whole;
    let recall = Recall::new(settings, shards.assignment(), out)?;
    let this_run = settings.of_run(whole.lms, &whole.download, None);
    let publisher = Publisher::read(recall, &shards.students, this_run).map_err(Error::usage)?;
    let mut folder = publisher.open_folder(out)?;
    shards.copy_into(&folder)?;

    let mut summary = Summary::new(colour);
    summary.warnings(&shards.warnings);
    folder.memory.control = Control {
        spec_hash: whole.spec_hash.clone(),
        warnings: shards.warnings.clone(),
    };
    let (count, parts) = (shards.students.len(), folders.len());
    let (count, parts) = (
        counted(count, "submission", "submissions"),
        counted(parts, "shard", "shards"),
    );
    summary.heading(&format!(
        "{}: {count} from {}, in {parts}",
        whole.title, whole.lms
    ));
    summary.list("About the download", &whole.notes);
    publisher.publish(&mut folder, summary)
}

/// Every shard of one run, each once.
struct Shards {
    whole: Whole,
    /// Sorted by id.
    students: Vec<Student>,
    parts: Vec<(PathBuf, Share)>,
    /// Each machine has tried the solution for itself.
    warnings: Vec<Warning>,
}

impl Shards {
    fn open(folders: &[PathBuf]) -> Result<Self, Error> {
        let (mut parts, mut warnings) = (Vec::new(), Vec::new());
        for folder in folders {
            let (share, mut control) = share_in(folder)?;
            control
                .warnings
                .retain(|warning| !warnings.contains(warning));
            warnings.extend(control.warnings);
            parts.push((folder.clone(), share));
        }
        let [(first_folder, first), ..] = &parts[..] else {
            return Err(Error::Usage("name the shards' folders".to_owned()));
        };
        let mut seen = BTreeMap::new();
        for (folder, share) in &parts {
            let both = |other: &Path| format!("`{}` and `{}`", other.display(), folder.display());
            if let Some(how) = first.differs_from(share) {
                return Err(Error::Usage(format!(
                    "{} were graded with {how}; grade every shard with the same command, but for --shard and --out",
                    both(first_folder)
                )));
            } else if let Some(other) = seen.insert(share.shard.index, folder) {
                return Err(Error::Usage(format!(
                    "{} overlap: both are shard {}; leave one out",
                    both(other),
                    share.shard
                )));
            }
        }
        let count = first.shard.count;
        let missing: Vec<_> = (1..=count)
            .filter(|index| !seen.contains_key(index))
            .map(|index| Shard { index, count }.to_string())
            .collect();
        if !missing.is_empty() {
            let more = if missing.len() > MOST_NAMED {
                " and more"
            } else {
                ""
            };
            return Err(Error::Usage(format!(
                "{} of {count} shards missing: {}{more}; grade each with --shard, and name its folder here too",
                missing.len(),
                missing[..missing.len().min(MOST_NAMED)].join(", ")
            )));
        }
        let mut students: Vec<_> = parts
            .iter()
            .flat_map(|(_, share)| share.students.clone())
            .collect();
        students.sort_by(|a, b| a.id.cmp(&b.id));
        Ok(Self {
            whole: first.whole.clone(),
            students,
            parts,
            warnings,
        })
    }

    fn assignment(&self) -> Assignment {
        let first = self
            .parts
            .iter()
            .find_map(|(folder, share)| Stored::read(folder, &share.students.first()?.id));
        let items = first.into_iter().flat_map(|stored| stored.result.items);
        Assignment {
            title: self.whole.title.clone(),
            items: items.map(|item| item.id).collect(),
            place: None,
        }
    }

    /// Changes nothing unless every result is whole.
    fn copy_into(&self, out: &OutFolder) -> Result<(), Error> {
        self.each_result(|_| Ok(()))?;
        self.each_result(|stored| stored.write(out))
    }

    fn each_result(&self, take: impl Fn(Stored) -> Result<(), Error>) -> Result<(), Error> {
        for (folder, share) in &self.parts {
            for student in &share.students {
                let is_of_run = |stored: &Stored| {
                    let made = &stored.result.provenance;
                    stored.result.submission == student.id
                        && (&made.spec_hash, made.seed) == (&self.whole.spec_hash, self.whole.seed)
                };
                take(Stored::read(folder, &student.id).filter(is_of_run).ok_or_else(|| {
                    Error::Usage(format!(
                        "the result of {} in `{}` is missing, damaged or from another spec; grade shard {} again",
                        student.id,
                        folder.display(),
                        share.shard
                    ))
                })?)?;
            }
        }
        Ok(())
    }
}

fn share_in(folder: &Path) -> Result<(Share, Control), Error> {
    let refuse = |why: &str| Error::Usage(format!("`{}` {why}", folder.display()));
    if !folder.is_dir() {
        return Err(refuse(
            "is not a folder; name the --out folder of each shard",
        ));
    }
    let Memory { share, control, .. } = Memory::read(folder)?;
    share.map(|share| (share, control)).ok_or_else(|| {
        refuse("holds no finished shard; run `gradeline grade --shard I/N` to its end, with this as --out")
    })
}
