//! The pages about a whole class: `index.html`, `marking.html` and `review.html`, and the data of the last two.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use crate::outcome::marks::{Doubt, Ledger};
use crate::outcome::{Status, Warning, file_stem};
use crate::report::Overview;
use crate::report::agenda::{Group, Kind};
use crate::report::overview::Row;

const MOST_GROUPS: usize = 40;
const MOST_NAMED_IN_GROUP: usize = 6;

fn person(row: &Row) -> Value {
    json!({ "id": row.student.id, "name": row.student.name, "stem": file_stem(&row.student.id) })
}

/// Where the group's members fail. One crash may strike each of them in another item.
fn place_of(group: &Group) -> String {
    let first = &group.members[0];
    let is_shared = |item: &&String| group.members.iter().all(|it| it.items.contains(item));
    match (group.kind, first.items.iter().find(is_shared)) {
        (Kind::Wording, _) => format!("other wording for “{}”", group.title),
        _ if !first.text.starts_with(&group.title) => group.title.clone(),
        (_, Some(item)) => item.clone(),
        (_, None) => "in different items".to_owned(),
    }
}

pub fn index(
    overview: &Overview,
    groups: &[Group],
    doubts: &[Doubt],
    warnings: &[Warning],
) -> String {
    let ids = overview.rows.iter().map(|row| &row.student.id);
    let row_of: HashMap<_, _> = ids.zip(0_usize..).collect();
    let rows_in = |group: &Group| -> Vec<_> {
        let ids = group.members.iter().map(|member| &member.id);
        ids.filter_map(|id| row_of.get(id).copied()).collect()
    };
    let mut groups: Vec<_> = groups
        .iter()
        .filter(|group| group.kind != Kind::Review && group.members.len() > 1)
        .map(|group| (group, rows_in(group)))
        .collect();
    groups.sort_by_key(|(_, rows)| std::cmp::Reverse(rows.len()));
    let more_groups = groups.split_off(groups.len().min(MOST_GROUPS)).len();
    let mut checks: Vec<_> = overview.checks.iter().collect();
    checks.sort_by_key(|(_, tally)| std::cmp::Reverse(tally.failed.len()));
    // Each row lists the checks and groups that it is in, so that the table can show just those.
    let mut tags = vec![String::new(); overview.rows.len()];
    let members = checks
        .iter()
        .map(|(_, tally)| &tally.failed)
        .chain(groups.iter().map(|(_, rows)| rows));
    for (tag, rows) in members.enumerate() {
        rows.iter()
            .for_each(|&row| tags[row].push_str(&format!(" {tag}")));
    }
    let check_rows = checks.iter().enumerate().map(|(tag, ((item, name), tally))| {
        let (failed, judged) = (tally.failed.len(), tally.judged);
        let percent = (100.0 * failed as f64 / judged.max(1) as f64).round() as usize;
        json!({ "tag": tag, "item": item, "name": name, "failed": failed, "judged": judged, "percent": percent, "advice": tally.advice })
    });
    let group_rows = groups.iter().zip(checks.len()..).map(|((group, rows), tag)| {
        let named: Vec<_> =
            rows.iter().take(MOST_NAMED_IN_GROUP).map(|&row| person(&overview.rows[row])).collect();
        json!({ "tag": tag, "size": rows.len(), "place": place_of(group), "example": group.members[0].text, "named": named })
    });
    let doubted: HashSet<_> = doubts.iter().map(|doubt| &doubt.submission).collect();
    let rows = overview.rows.iter().zip(&tags).map(|(row, tags)| {
        json!({
            "who": person(row), "status": row.standing(), "score": row.final_score(), "earned": row.earned,
            "days_late": row.days_late, "penalty": row.penalty, "scores": row.items, "tags": tags,
            "is_doubted": doubted.contains(&row.student.id),
            "problems": Some(&row.problems).filter(|_| row.status != Status::Graded),
        })
    });
    let doubt = |it: &Doubt| {
        let row = row_of.get(&it.submission).map(|row| &overview.rows[*row]);
        json!({"about": it, "who": row.map(person)})
    };
    let (bands, earned) = (overview.bands(), overview.earned());
    let context = json!({
        "title": overview.title,
        "max_score": overview.max_score,
        "lowest": earned.first(), "median": overview.median().map(|median| median.to_string()), "highest": earned.last(),
        "tallest": bands.iter().map(|band| band.count).max().unwrap_or(0).max(1),
        "bands": bands,
        "any_late": overview.rows.iter().any(|row| row.days_late > 0),
        "rubric": overview.items,
        "checks": Value::from_iter(check_rows),
        "groups": Value::from_iter(group_rows),
        "more_groups": more_groups,
        "doubts": Value::from_iter(doubts.iter().map(doubt)),
        "warnings": warnings,
        "rows": Value::from_iter(rows),
    });
    super::render("index.html", context)
}

pub fn marking(overview: &Overview) -> String {
    super::render("marking.html", json!({ "title": overview.title }))
}

pub fn review(overview: &Overview) -> String {
    super::render("review.html", json!({ "title": overview.title }))
}

/// A script, as a page that is opened from disk can load nothing else. A browser keeps the marks under `class_key`.
pub fn data(
    overview: &Overview,
    groups: &[Group],
    ledger: &Ledger,
    class_key: &str,
    warnings: &[Warning],
) -> String {
    let student = |row: &Row| {
        json!({
            "who": person(row), "version": row.version, "automatic": row.automatic, "unsettled": row.unsettled,
            "score": row.final_score(),
        })
    };
    let data = json!({
        "title": overview.title,
        "maxScore": overview.max_score,
        "classKey": class_key,
        "given": ledger.marks,
        "saves": ledger.saves,
        "rubric": overview.items,
        "students": Value::from_iter(overview.rows.iter().map(student)),
        "groups": groups,
        "warnings": warnings,
    });
    format!("takeClass({});\n", super::script_data(data))
}

pub fn findings(groups: &[Group]) -> String {
    format!("takeFindings({});\n", super::script_data(groups))
}
