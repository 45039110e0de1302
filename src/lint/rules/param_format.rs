use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::Finding;
use crate::lint::params::{Param, group};
use crate::lint::prose::{Class, Phrases, WordList};
use crate::lint::subject::Subject;

pub static RULE: Rule = Rule {
    name: "param-format",
    severity: Severity::Warning,
    summary: "A value has no format, unit, scale or starting point",
    why: "A model that is not told will send \"next Monday\", seconds where milliseconds are \
          meant, or the item before the right one. The rule knows the usual kinds of value by \
          their names: dates, times, distances, prices, scales, indexes, places, codes, paths, \
          filters, lists in one string, and things that have both a name and an ID. A `format`, a \
          `pattern`, bounds, an example, or a unit in the name or the text is enough. It is a \
          warning for a top-level date, length of time, radius or index that is described in \
          English, and otherwise a note.",
    bad: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    due_date:
      type: string
      description: Last day to include.
",
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    due_date:
      type: string
      format: date
      description: Last day to include.
",
    check: Check::Tool(check),
};

/// A kind of value that cannot be written without being told how.
struct Kind {
    /// The last words of its usual names.
    names: WordList,
    fits: fn(&Param<'_>) -> bool,
    /// What tells the model enough, in a name or a text.
    settled: Phrases,
    reach: Reach,
    /// The names for which it is a warning.
    surely: &'static str,
    fault: &'static str,
    help: &'static str,
}

/// Whose texts may settle it.
#[derive(PartialEq)]
enum Reach {
    Own,
    Description,
    Tool,
}

static UNIX_TIME: Phrases = Phrases::new("unix-time");
static CLOCK_TIME: Phrases = Phrases::new("clock-time");
static DATE: Phrases = Phrases::new("date");
static COORDINATES: Phrases = Phrases::new("coordinates");
static PHONE: Phrases = Phrases::new("phone");
static LOCAL_FILE: Phrases = Phrases::new("local-file");
static HAS_SYNTAX: Phrases = Phrases::new("has-syntax");
static POSITION: Phrases = Phrases::new("position");

static KINDS: [Kind; 22] = [
    Kind {
        names: WordList::new(
            "in out checkin checkout on \
             date time timestamp datetime deadline at since until before after from to start end \
             due day month birthday expiry expires",
        ),
        fits: is_date,
        settled: Phrases::new("date-format"),
        reach: Reach::Tool,
        surely: "date datetime",
        fault: "no date or time format is given for {}",
        help: "add `format: date` or `format: date-time`, or show an example",
    },
    Kind {
        names: WordList::new(
            "timeout duration delay interval ttl timestamp time wait age expiry expiration \
             retention",
        ),
        fits: is_amount,
        settled: Phrases::new("time-unit"),
        reach: Reach::Description,
        surely: "timestamp timeout duration delay interval ttl",
        fault: "no unit of time is given for {}",
        help: "name the unit, as in \"in seconds\"",
    },
    Kind {
        names: WordList::new("start end from to since until before after at date expires"),
        fits: |it| it.is_number() && it.says(&DATE) && !it.shows_example(),
        settled: Phrases::new("time-unit"),
        reach: Reach::Description,
        surely: "",
        fault: "no unit is given for the time in {}",
        help: "say whether it is in seconds or milliseconds, and from when",
    },
    Kind {
        names: WordList::new("size length"),
        fits: |it| is_amount(it) && !it.words.has_any("page batch sample pool font chunk"),
        settled: Phrases::new("size-unit"),
        reach: Reach::Own,
        surely: "",
        fault: "nothing says what {} is measured in",
        help: "name the unit, as in \"in bytes\"",
    },
    Kind {
        names: WordList::new("radius distance"),
        fits: |it| {
            is_amount(it)
                && !shows_number(it)
                && !it.words.has_any("corner border blur")
                && !it
                    .statements()
                    .any(|said| said.prose.has_any("corner border"))
        },
        settled: Phrases::new("length-unit"),
        reach: Reach::Description,
        surely: "radius",
        fault: "no unit of distance is given for {}",
        help: "name the unit, as in \"in metres\"",
    },
    Kind {
        names: WordList::new("timestamp time since until before after from to start end date at"),
        fits: |it| it.says(&UNIX_TIME) && !it.shows_example(),
        settled: Phrases::new("time-unit"),
        reach: Reach::Description,
        surely: "",
        fault: "nothing says whether the Unix time in {} is in seconds or milliseconds",
        help: "name the unit",
    },
    Kind {
        names: WordList::new("time datetime start end at date"),
        fits: |it| it.says(&CLOCK_TIME),
        settled: Phrases::new("time-zone"),
        reach: Reach::Tool,
        surely: "",
        fault: "no time zone is given for {}",
        help: "say which zone is meant, or ask for an offset",
    },
    Kind {
        names: WordList::new(
            "width height left top margin padding spacing thickness altitude speed angle rotation",
        ),
        fits: is_amount,
        settled: Phrases::new("length-unit"),
        reach: Reach::Description,
        surely: "",
        fault: "no unit is given for {}",
        help: "name the unit, as in \"in pixels\"",
    },
    Kind {
        names: WordList::new("amount price cost budget fee salary balance revenue spend"),
        fits: |it| it.is_number() || is_bare_text(it),
        settled: Phrases::new("currency"),
        reach: Reach::Description,
        surely: "",
        fault: "no currency or unit is given for {}",
        help: "say which currency, and whether in whole units or cents",
    },
    Kind {
        names: WordList::new(
            "priority weight threshold confidence volume opacity quality score rating importance \
             temperature brightness intensity strength slippage percentage percent ratio rate \
             sensitivity probability progress similarity tolerance",
        ),
        fits: |it| it.is_number() && !it.has_any(&["maximum", "exclusiveMaximum"]),
        settled: Phrases::new("scale"),
        reach: Reach::Own,
        surely: "",
        fault: "no range or scale is given for {}",
        help: "add a `minimum` and a `maximum`, and say which end is which",
    },
    Kind {
        names: WordList::new("priority severity urgency importance rank"),
        fits: |it| it.is_number(),
        settled: Phrases::new("direction"),
        reach: Reach::Own,
        surely: "",
        fault: "nothing says whether a high or a low number in {} comes first",
        help: "say what each end of the scale means",
    },
    Kind {
        names: WordList::new("index idx line row col column position page start end"),
        fits: is_index,
        settled: Phrases::new("index-base"),
        reach: Reach::Tool,
        surely: "index",
        fault: "nothing says whether to count {} from 0 or from 1",
        help: "say which, or add a `minimum`",
    },
    Kind {
        names: WordList::new(
            "location coordinates coords origin destination position center bbox bounds point",
        ),
        fits: |it| is_bare_text(it) && (it.says(&COORDINATES) || it.ends_with("location bbox")),
        settled: Phrases::new("place-format"),
        reach: Reach::Own,
        surely: "",
        fault: "no format is given for the place in {}",
        help: "show an example, with the order of any coordinates",
    },
    Kind {
        names: WordList::new("color colour"),
        fits: is_bare_text,
        settled: Phrases::new("named-format"),
        reach: Reach::Own,
        surely: "",
        fault: "no colour format is given for {}",
        help: "show an example, such as #ff8800",
    },
    Kind {
        names: WordList::new("phone number mobile to"),
        fits: |it| is_bare_text(it) && (it.ends_with("phone mobile") || it.says(&PHONE)),
        settled: Phrases::new("named-format"),
        reach: Reach::Own,
        surely: "",
        fault: "no phone number format is given for {}",
        help: "name the format, such as E.164",
    },
    Kind {
        names: WordList::new(
            "code language lang locale country currency region timezone tz chain network",
        ),
        fits: |it| {
            is_bare_text(it)
                && (!it.ends_with("code")
                    || it.words.has_any(
                        "area region country language currency city station airport category",
                    ))
        },
        settled: Phrases::new("named-format"),
        reach: Reach::Own,
        surely: "",
        fault: "nothing says which codes or names {} takes",
        help: "name the standard, or show an example",
    },
    Kind {
        names: WordList::new(
            "filter where expression condition criteria pattern selector ordering cron schedule \
             range args arguments query search q jql cql fields expand select sort orderby env \
             config",
        ),
        fits: is_syntax,
        settled: Phrases::new("syntax"),
        reach: Reach::Description,
        surely: "",
        fault: "no syntax or example is given for {}",
        help: "name the syntax, and show an example",
    },
    Kind {
        names: WordList::new("image photo audio video attachment avatar icon file"),
        fits: |it| is_bare_text(it) && it.is_required,
        settled: Phrases::new("file-form"),
        reach: Reach::Own,
        surely: "",
        fault: "nothing says whether {} is a path, a URL or encoded content",
        help: "say which forms it takes",
    },
    Kind {
        names: WordList::new("path file dir directory folder filepath"),
        fits: |it| is_bare_text(it) && it.is_required && it.says(&LOCAL_FILE),
        settled: Phrases::new("path-base"),
        reach: Reach::Tool,
        surely: "",
        fault: "nothing says whether {} is absolute, or what it is relative to",
        help: "say which, since the server has a working folder of its own",
    },
    Kind {
        names: WordList::new(
            "workspace project team user assignee owner member channel board organization org \
             account customer vendor department group sprint milestone parent calendar site space \
             environment dashboard playlist contact company",
        ),
        fits: |it| is_bare_text(it) && !it.words.has_any("name id"),
        settled: Phrases::new("reference-form"),
        reach: Reach::Own,
        surely: "",
        fault: "nothing says whether {} takes a name or an ID",
        help: "say which, and where to get it",
    },
    Kind {
        names: WordList::new("uri urn arn address"),
        fits: |it| {
            is_bare_text(it)
                && it.is_required
                && !it.statements().any(|said| said.prose.text.contains(':'))
        },
        settled: Phrases::new("address-form"),
        reach: Reach::Own,
        surely: "",
        fault: "nothing shows how the address in {} is written",
        help: "show an example",
    },
    Kind {
        names: WordList::new(
            "ids tags labels users names categories emails recipients symbols columns types states",
        ),
        fits: |it| is_bare_text(it) && it.words.lower.ends_with('s'),
        settled: Phrases::new("says-encoded"),
        reach: Reach::Own,
        surely: "",
        fault: "nothing says how to put several values in the string {}",
        help: "make it an array, or name the separator",
    },
];

fn check(subject: &Subject<'_>, found: &mut Vec<Finding>) {
    let mut unsettled: [Vec<&Param<'_>>; KINDS.len()] = Default::default();
    // Each kind reads the whole tool at most once.
    let mut is_settled = [None; KINDS.len()];
    for param in subject.params.iter().filter(|param| can_judge(param)) {
        let mut kinds = KINDS.iter().zip(&mut is_settled);
        let lacking = kinds.position(|(kind, is_settled)| {
            param.is_named(&kind.names)
                && (kind.fits)(param)
                && !kind.settled.is_match(&param.words.spaced())
                && !param.says(&kind.settled)
                && !*is_settled.get_or_insert_with(|| kind.is_settled_by(subject))
        });
        if let Some(index) = lacking {
            unsettled[index].push(param);
        }
    }
    for (kind, params) in KINDS.iter().zip(unsettled) {
        let is_serious = params.iter().any(|param| {
            param.is_top_level()
                && param.statements().all(|said| said.prose.may_be_english())
                && param.ends_with(kind.surely)
        });
        found.extend(group(params, kind.fault, kind.help).map(|it| it.note_unless(is_serious)));
    }
}

impl Kind {
    fn is_settled_by(&self, subject: &Subject<'_>) -> bool {
        let is_in_name = |param: &Param<'_>| self.settled.is_match(&param.words.spaced());
        match self.reach {
            Reach::Own => false,
            _ if subject.params.iter().any(is_in_name) => true,
            Reach::Description => self.settled.is_match(&subject.description.lower),
            Reach::Tool => subject.says(&self.settled),
        }
    }
}

/// False for a parameter with no text, which another rule reports. In another language, only a
/// short text with no sign of an explanation can be judged.
fn can_judge(param: &Param<'_>) -> bool {
    let is_readable = |text: &str| {
        text.chars().count() < 60
            && !text.contains(|c: char| c.is_ascii_digit() || "(（:：".contains(c))
    };
    let mut all = param.statements().peekable();
    all.peek().is_some()
        && all.all(|said| said.prose.may_be_english() || is_readable(said.prose.text))
        && param.choices().is_empty()
}

fn shows_number(param: &Param<'_>) -> bool {
    param.statements().any(|said| said.prose.has(Class::NUMBER))
}

fn is_bare_text(param: &Param<'_>) -> bool {
    param.is_free_text() && !param.shows_example() && !shows_number(param)
}

fn is_date(param: &Param<'_>) -> bool {
    is_bare_text(param)
        && (param.ends_with("date datetime timestamp deadline") || param.says(&DATE))
}

fn is_amount(param: &Param<'_>) -> bool {
    let counts = || {
        param
            .statements()
            .any(|it| it.prose.lower.contains("number of"))
    };
    param.is_number() && !param.says(&UNIX_TIME) && !counts()
        || is_bare_text(param) && !param.says(&DATE) && !param.ends_with("time timestamp")
}

fn is_index(param: &Param<'_>) -> bool {
    param.is_number()
        && !param.has_any(&["minimum", "exclusiveMinimum"])
        && param.get("default").is_none_or(|default| default.is_null())
        && !shows_number(param)
        && !param.words.lower.ends_with('s')
        && !param.words.has_any("per max")
        && (!param.ends_with("start end position") || param.says(&POSITION))
}

fn is_syntax(param: &Param<'_>) -> bool {
    let is_plain = param.ends_with("query search q")
        || param.ends_with("field")
        || param.words.words.len() > 1 && param.ends_with("filter");
    is_bare_text(param) && (!is_plain || param.says(&HAS_SYNTAX))
}
