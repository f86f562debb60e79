//! Deductions in marks files.

use serde_json::json;

use crate::grade::write;
use crate::marking::{class, regrade, result};

const HEADER: &str = "submission,item,score,comment,deductions,off\n";

#[test]
fn deductions_come_off_full_marks_or_the_checks_score() {
    let work = class();
    let rows = ",style,,Name your values,names,2\n,style,,Too long,long,9\n,bye,,Close,close,-1\n\
                s1,style,,See me,Names,\ns2,style,,,names long,\ns3,style,5,,names,\ns3,bye,,,close,\n";
    write(&work, "marks/a.csv", &format!("{HEADER}{rows}"));
    regrade(&work).exits(0);
    let said = |student, item: usize| {
        let item = &result(&work, student)["items"][item];
        json!([item["score"], item["comment"]])
    };
    assert_eq!(said(0, 2), json!([8, "Name your values\nSee me"]));
    assert_eq!(said(1, 2), json!([0, "Name your values\nToo long"]));
    assert_eq!(said(2, 2), json!([5, "Name your values"]));
    assert_eq!(said(2, 1), json!([1, "Close"]));
}

#[test]
fn a_score_moves_with_its_deductions_from_what_they_came_to() {
    let work = class();
    let rows =
        ",style,,Names,names,1\ns1,style,8,,names,2\ns2,style,5,,names,2\ns3,style,0,,names,12\n";
    write(&work, "marks/a.csv", &format!("{HEADER}{rows}"));
    regrade(&work).exits(0);
    assert_eq!(
        [0, 1, 2].map(|at| result(&work, at)["items"][2]["score"].take()),
        [9, 6, 9]
    );
}

#[test]
fn a_deduction_that_is_unknown_unreadable_or_disputed_gives_no_score() {
    for (definitions, words) in [
        ("", "no row defines the deduction `names` of style"),
        (",style,,Names,names,two\n", "`two` is not a number"),
        (
            ",style,,Names,names,1\n,style,,Names,names,2\n",
            "has different values",
        ),
    ] {
        let work = class();
        write(
            &work,
            "marks/a.csv",
            &format!("{HEADER}{definitions}s1,style,,,names,\n"),
        );
        regrade(&work).exits(2).says(words);
        assert_eq!(result(&work, 0)["score"], json!(null));
    }
}
