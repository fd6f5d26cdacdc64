//! A place in the object under validation, with the checks that every kind needs.

use super::names::Syntax;
use super::{ApiServer, Cause, Correction, Refusal, UnknownField, Verdict};
use crate::common::words;
use crate::common::yaml::{Data, FieldPath, Segment, Value};
use foldhash::HashSet;
use std::cell::RefCell;
use std::ops::RangeInclusive;

/// Further refusals of one object would tell its author nothing more.
const MOST_REFUSALS: usize = 100;

/// The verdict on one object, while it is being reached.
pub struct Record {
    server: ApiServer,
    verdict: RefCell<Verdict>,
}

impl Record {
    pub fn new(server: ApiServer) -> Self {
        Self {
            server,
            verdict: RefCell::default(),
        }
    }

    pub fn has_refusals(&self) -> bool {
        self.refusal_count() > 0
    }

    pub fn refusal_count(&self) -> usize {
        self.verdict.borrow().refusals.len()
    }

    pub fn add_unknown(&self, fields: Vec<UnknownField>) {
        self.verdict.borrow_mut().unknown_fields.extend(fields);
    }

    pub fn into_verdict(self) -> Verdict {
        self.verdict.into_inner()
    }
}

/// A value, null if it is absent, and the way to it. The path is spelt out only when something is wrong.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub value: &'a Value,
    parent: Option<&'a Field<'a>>,
    step: Step<'a>,
    record: &'a Record,
}

#[derive(Clone, Copy)]
enum Step<'a> {
    Root,
    Key(&'a str),
    /// Several keys, with dots between them.
    Keys(&'static str),
    Index(usize),
}

/// Moving about and reading. As in Go, an absent field reads as its zero value.
impl<'a> Field<'a> {
    pub fn root(value: &'a Value, record: &'a Record) -> Self {
        Self {
            value,
            parent: None,
            step: Step::Root,
            record,
        }
    }

    fn child<'b>(&'b self, step: Step<'b>, value: &'b Value) -> Field<'b> {
        Field {
            value,
            parent: Some(self),
            step,
            record: self.record,
        }
    }

    /// The field under a path of keys such as `spec.template`.
    pub fn at(&self, keys: &'static str) -> Field<'_> {
        self.child(Step::Keys(keys), self.value.at(keys))
    }

    /// The field under one key, which may hold dots.
    pub fn key<'b>(&'b self, key: &'b str) -> Field<'b> {
        self.child(Step::Key(key), &self.value[key])
    }

    pub fn items(&self) -> impl Iterator<Item = Field<'_>> {
        let items = self.value.items().iter().enumerate();
        items.map(|(index, item)| self.child(Step::Index(index), item))
    }

    pub fn entries(&self) -> impl Iterator<Item = (&str, Field<'_>)> {
        self.value.entries().iter().map(|entry| {
            let key = entry.key.as_str();
            (key, self.child(Step::Key(key), &entry.value))
        })
    }

    /// The same place with another value, such as the one that defaulting gives.
    pub fn with_value(&self, value: &'a Value) -> Self {
        Self { value, ..*self }
    }

    /// Whether `check` finds nothing wrong with this field. What it does find is not recorded.
    pub fn passes(&self, check: impl FnOnce(&Field<'_>)) -> bool {
        let trial = Record::new(self.record.server);
        check(&Field::root(self.value, &trial));
        !trial.has_refusals()
    }

    pub fn is_root(&self) -> bool {
        self.parent.is_none()
    }

    pub fn record(&self) -> &'a Record {
        self.record
    }

    /// The `N` of the Kubernetes 1.N that validates the object.
    pub fn kubernetes_minor(&self) -> u64 {
        self.record.server.minor
    }

    pub fn text(&self) -> &'a str {
        self.value.text()
    }

    /// The text, or the server's default if it is empty.
    pub fn text_or(&self, default: &'a str) -> &'a str {
        self.value.non_empty_text().unwrap_or(default)
    }

    pub fn int_or(&self, default: i64) -> i64 {
        self.value.as_int().unwrap_or(default)
    }

    pub fn is_set(&self) -> bool {
        !self.value.is_null()
    }

    pub fn is_empty(&self) -> bool {
        self.value.is_empty()
    }

    pub fn is_true(&self) -> bool {
        self.value.is_true()
    }

    pub fn is_false(&self) -> bool {
        matches!(self.value.data, Data::Bool(false))
    }

    /// Whether this list of strings has the text.
    pub fn lists(&self, text: &str) -> bool {
        self.value.texts().any(|item| item == text)
    }

    /// The value in backquotes, for a message.
    pub fn quoted(&self) -> String {
        words::quoted(words::shortened(&self.value.to_string(), 70))
    }

    pub fn path(&self) -> FieldPath {
        let mut segments = Vec::new();
        for field in std::iter::successors(Some(self), |field| field.parent) {
            match field.step {
                Step::Root => {}
                Step::Key(key) => segments.push(Segment::Key(key.into())),
                Step::Keys(keys) => {
                    segments.extend(keys.rsplit('.').map(|key| Segment::Key(key.into())));
                }
                Step::Index(index) => segments.push(Segment::Index(index)),
            }
        }
        segments.reverse();
        FieldPath(segments)
    }
}

/// Refusing. A `check_` passes a field that is left out, and a `require` does not.
impl Field<'_> {
    pub fn refuse_as(&self, cause: Cause, problem: String, correction: Option<Correction>) {
        if self.record.refusal_count() < MOST_REFUSALS {
            self.record.verdict.borrow_mut().refusals.push(Refusal {
                path: self.path(),
                cause,
                problem,
                correction,
            });
        }
    }

    pub fn refuse(&self, problem: &str) {
        self.refuse_as(Cause::Invalid, problem.into(), None);
    }

    /// Refuses the field and quotes its value, which must not be a secret.
    pub fn refuse_value(&self, rule: &str) {
        self.refuse(&format!("is {}, but {rule}", self.quoted()));
    }

    pub fn refuse_missing(&self) {
        self.refuse_as(Cause::Missing, "is required".into(), None);
    }

    /// Refuses a string or list that is absent or empty, and says whether the field passed.
    pub fn require(&self) -> bool {
        if self.is_empty() {
            self.refuse_missing();
        }
        !self.is_empty()
    }

    /// Refuses a field that is absent, and says whether the field passed.
    pub fn require_set(&self) -> bool {
        if !self.is_set() {
            self.refuse_missing();
        }
        self.is_set()
    }

    /// Refuses the field if it is there at all. `condition` ends the sentence "must not be set".
    pub fn forbid(&self, condition: &str) {
        if self.is_set() {
            self.refuse(&format!("must not be set {condition}"));
        }
    }

    /// As [`Self::forbid`], for a string or list, which may be there if it is empty.
    pub fn forbid_content(&self, condition: &str) {
        if !self.is_empty() {
            self.forbid(condition);
        }
    }

    /// Checks a choice for which the empty string stands for the default.
    pub fn check_choice(&self, choices: &[&str]) {
        if !self.is_empty() {
            self.require_choice(choices);
        }
    }

    /// Checks a choice that may be absent, but not empty.
    pub fn check_nonempty_choice(&self, choices: &[&str]) {
        if self.is_set() {
            self.require_choice(choices);
        }
    }

    pub fn require_choice(&self, choices: &[&str]) {
        let text = self.text();
        if choices.contains(&text) {
            return;
        }
        let allowed = words::any_of(choices.iter().map(words::quoted));
        if text.is_empty() {
            return self.refuse_as(Cause::Missing, format!("must be set to {allowed}"), None);
        }
        let recased = choices
            .iter()
            .find(|choice| choice.eq_ignore_ascii_case(text));
        self.refuse_as(
            Cause::Invalid,
            format!("is {}, but must be {allowed}", self.quoted()),
            recased.map(|&choice| Correction::Recase(choice.into())),
        );
    }

    pub fn check_name(&self, syntax: Syntax) {
        if let Some(rule) = self
            .value
            .non_empty_text()
            .and_then(|name| syntax.broken_by(name))
        {
            self.refuse_value(&rule);
        }
    }

    pub fn require_name(&self, syntax: Syntax) {
        if self.require() {
            self.check_name(syntax);
        }
    }

    /// Checks the key under which this field lies.
    pub fn check_key(&self, syntax: Syntax) {
        if let Step::Key(key) = self.step
            && let Some(rule) = syntax.broken_by(key)
        {
            self.refuse(&format!("has a key that {rule}"));
        }
    }

    pub fn check_range(&self, range: RangeInclusive<i64>) {
        if self.value.as_int().is_some_and(|int| !range.contains(&int)) {
            self.refuse_value(&format!(
                "must be from {} to {}",
                range.start(),
                range.end()
            ));
        }
    }

    pub fn check_at_least(&self, least: i64) {
        if self.value.as_int().is_some_and(|int| int < least) {
            self.refuse_value(&format!("must be at least {least}"));
        }
    }

    /// Refuses each item of a list of strings that repeats an earlier one.
    pub fn check_unique(&self) {
        let mut seen = HashSet::default();
        for item in self.items() {
            if !seen.insert(item.text()) {
                item.refuse_repeated();
            }
        }
    }

    /// Refuses each item of a list whose `key` repeats that of an earlier one.
    pub fn check_unique_by(&self, key: &'static str) {
        let mut seen = HashSet::default();
        for item in self.items() {
            let text = item.value[key].text();
            if !text.is_empty() && !seen.insert(text) {
                item.at(key).refuse_repeated();
            }
        }
    }

    pub fn refuse_repeated(&self) {
        self.refuse_value("an earlier item has that value, and it must be unique");
    }

    /// Refuses a map that sets more than one of the keys.
    pub fn check_at_most_one(&self, keys: &[&'static str]) {
        let mut set = keys.iter().filter(|&&key| self.at(key).is_set());
        if let (Some(first), Some(second)) = (set.next(), set.next()) {
            self.at(second).forbid(&format!("together with `{first}`"));
        }
    }

    /// Refuses a map that does not set exactly one of the keys.
    pub fn require_one(&self, keys: &[&'static str]) {
        self.check_at_most_one(keys);
        if !keys.iter().any(|&key| self.at(key).is_set()) {
            let keys = words::any_of(keys.iter().map(words::quoted));
            self.refuse_as(Cause::Missing, format!("must have one of {keys}"), None);
        }
    }
}
