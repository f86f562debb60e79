//! Where the solution gives no message, a remark is free, but not one that states a message of another branch.

use super::flaw::Flaw;
use super::form::Form;
use super::lexicon::Role;
use super::line::{Gap, Line, Term};
use super::messages::{Messages, expected};
use super::student::Pairing;

impl Messages<'_> {
    /// A line that adds words of its own to a message which the solution gives at this point for other inputs.
    pub(super) fn breaks_silence(
        &self,
        (paper, turn): (usize, usize),
        pairing: Pairing,
    ) -> Option<Flaw> {
        let Pairing { page, index, .. } = pairing;
        if !expected(self.key, pairing.answers).is_empty() {
            return None;
        }
        let mut readings = self.readings[paper][turn].iter().enumerate();
        let (line, _) = readings.find(|(at, reading)| {
            let (line, &[form]) = (&page.lines[*at], &reading.forms[..]) else {
                return false;
            };
            let form = &self.key.forms[form];
            form.prompts.contains(&pairing.answers.prompt)
                && index.is_statement(page, *at)
                && !line.is_heading
                && line.values().all(|it| pairing.text.inputs.has(&it.key))
                && states(line, form)
        })?;
        Some(Flaw::other_message(page.text_of(&page.lines[line])))
    }
}

/// Whether a clause has just the form's words, and the rest of the line takes nothing back. `Well done, free shipping`
/// does, but not `Spend more for free shipping` or `Free shipping: next time`.
fn states(line: &Line, form: &Form) -> bool {
    let is_message = |clause: &[Term]| {
        let words = clause.iter().filter(|term| term.role == Role::Word);
        words.map(|term| &term.stem).eq(&form.label)
    };
    let mut rest = line.clauses(Gap::Comma).skip_while(|it| !is_message(it));
    let is_condition = |term: &Term| matches!(&*term.key, "if" | "when" | "unless" | "but");
    rest.next().is_some()
        && rest.next().is_none_or(|next| next[0].gap == Gap::Comma)
        && line.is_negated() == form.is_negated
        && line.says_none() == form.says_none
        && !line.terms.iter().any(is_condition)
}
