//! `gradeline similar`

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use rayon::prelude::*;

use super::{Exit, Failure, emit, warn};
use crate::lms::Class;
use crate::outcome::{Pair, Student};
use crate::report::{self, html};
use crate::similarity::{self, Comparison};
use crate::submission::Submission;
use crate::text::Listing;

const MOST_SIDE_BY_SIDE: usize = 100;
const MOST_ON_PAGE: usize = 5_000;

#[derive(Args)]
pub struct Options {
    /// A folder of submissions, or the zip that the LMS gave you
    class: PathBuf,
    /// Code that everyone was given, which then counts for nothing; may be repeated
    #[arg(long, value_name = "PATH")]
    starter: Vec<PathBuf>,
    /// An earlier term's class, to compare this one with; may be repeated
    #[arg(long, value_name = "CLASS")]
    archive: Vec<PathBuf>,
    /// List every pair, not only the close ones
    #[arg(long)]
    all: bool,
    /// The form of the report
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Write the report to this file
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Html,
}

pub fn run(options: &Options) -> Result<Exit, Failure> {
    let pool = Pool::open(options)?;
    let starter = |path: &PathBuf| match Submission::open(path, &[])
        .map(|starter| similarity::sources(&starter.files))
    {
        Ok(sources) if sources.is_empty() => Err(format!(
            "`{}` holds no Python, Java, C, C++ or JavaScript; name the starter's code",
            path.display()
        )),
        opened => opened.map_err(|error| error.to_string()),
    };
    let starters: Vec<_> = options
        .starter
        .iter()
        .map(starter)
        .collect::<Result<_, _>>()
        .map_err(Failure::usage)?;
    let comparison = Comparison::of(
        pool.students.len(),
        |at| pool.sources(at).unwrap_or_default(),
        &starters,
    );
    let mut all = comparison.pairs(pool.classes[0].students.len());
    let work: Vec<_> = pool
        .places
        .iter()
        .map(|&(class, at)| (class, pool.classes[class].work_id(at)))
        .collect();
    all.retain(|pair| work[pair.a as usize] != work[pair.b as usize]);

    let why_empty = |at: usize| {
        pool.sources(at)
            .err()
            .unwrap_or_else(|| "it has no code of its own that gradeline can parse".to_owned())
    };
    let left_out = comparison.empty.iter().map(|&at| {
        format!(
            "{} was not compared: {}.",
            pool.students[at].shown(),
            why_empty(at)
        )
    });
    let notes: Vec<_> = pool
        .classes
        .iter()
        .flat_map(|class| class.notes.clone())
        .chain(left_out)
        .collect();
    notes.iter().for_each(|note| warn(&format!("note: {note}")));
    let notable = similarity::notable(&all);
    let listed = if options.all { &all } else { &notable };
    let text = match options.format {
        Format::Text => report::similar::table(listed, &pool.students),
        Format::Json => report::similar::json(listed, &pool.students),
        Format::Html => {
            let (first, further) = listed[..listed.len().min(MOST_ON_PAGE)]
                .split_at(listed.len().min(MOST_SIDE_BY_SIDE));
            let explain = |pair: &Pair| {
                (
                    *pair,
                    comparison.explain(
                        [pair.a, pair.b].map(|at| pool.sources(at as usize).unwrap_or_default()),
                    ),
                )
            };
            let (shown, groups) = (
                first.par_iter().map(explain).collect(),
                similarity::groups(&notable),
            );
            html::similar::page(&html::similar::Findings {
                students: &pool.students,
                all: &all,
                shown,
                further,
                groups,
                notes: &notes,
            })
        }
    };
    emit(&text, options.output.as_deref()).map(|()| Exit::Done)
}

/// The class, and after it the archives.
struct Pool {
    classes: Vec<Class>,
    students: Vec<Student>,
    /// For each student, the indexes of their class and of their place in it.
    places: Vec<(usize, usize)>,
}

impl Pool {
    fn open(options: &Options) -> Result<Self, Failure> {
        let mut pool = Self {
            classes: Vec::new(),
            students: Vec::new(),
            places: Vec::new(),
        };
        for (index, path) in [&options.class]
            .into_iter()
            .chain(&options.archive)
            .enumerate()
        {
            let others = options
                .starter
                .iter()
                .chain(&options.archive)
                .chain([&options.class])
                .chain(&options.output);
            let class = Class::open(
                path,
                &Vec::from_iter(others.filter(|other| *other != path).cloned()),
            )
            .map_err(Failure::usage)?;
            let prefix = if index == 0 {
                String::new()
            } else {
                format!("{}/", path.display().to_string().trim_end_matches('/'))
            };
            pool.students
                .extend(class.students.iter().map(|student| Student {
                    id: prefix.clone() + &student.id,
                    ..student.clone()
                }));
            pool.places
                .extend((0..class.students.len()).map(|at| (index, at)));
            pool.classes.push(class);
        }
        Ok(pool)
    }

    fn sources(&self, at: usize) -> Result<Listing, String> {
        let (class, at) = self.places[at];
        self.classes[class]
            .load(at)
            .map(|submission| similarity::sources(&submission.files))
    }
}
