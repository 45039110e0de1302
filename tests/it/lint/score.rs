//! What earns points, and what does not.

use bob_mcp::lint::Part;
use serde_json::json;

use super::check_tools;

const GOOD: &str = "Retrieves one user's profile by their ID. Returns the user's name, email, role and account status. Requires a valid authentication token.";

/// Filler and cue words.
pub const PADDING: &[&str] = &[
    "This tool is very useful and powerful. It can be used in many situations and provides great results.",
    "Use this tool when you need to use this tool. Returns the result. Requires the required prerequisites.",
    "returns use when requires example format optional limitations prerequisites output",
    "Use when needed. Returns data. Note: limitations apply.",
    "When to use: whenever appropriate. Prerequisites: none. Returns: relevant information.",
    "\n\nArgs:\n    input: the input\n\nReturns:\n    The output",
    "Main benefits:\n- Quick\n- Dependable",
    "[returns] [requires] [example]",
];

pub fn points(name: &str, description: &str) -> u8 {
    check_tools(json!([{ "name": name, "description": description }])).scores[0]
        .score
        .points
}

#[test]
fn each_part_of_a_description_adds_points() {
    let scores: Vec<u8> = GOOD
        .match_indices('.')
        .map(|(end, _)| points("get_user_profile", &GOOD[..=end]))
        .collect();
    assert!(scores.is_sorted_by(|a, b| a + 10 < *b), "{scores:?}");
    assert!(scores[2] >= 70, "{scores:?}");
    assert_eq!(points("get_user_profile", "Gets data"), 0);
}

#[test]
fn keyword_salad_earns_nothing() {
    assert_eq!(
        points(
            "get_user_profile",
            "get user fetch retrieve profile returns use when example requires token id name email"
        ),
        0
    );
}

#[test]
fn padding_earns_nothing() {
    for description in [
        "Lists unpaid invoices",
        "Lists unpaid invoices.",
        "Lists unpaid invoices. Returns each invoice's number and total.",
    ] {
        for padding in PADDING {
            let padded = format!("{description} {padding}");
            assert!(
                points("list_invoices", &padded) <= points("list_invoices", description),
                "{padded}"
            );
        }
    }
}

#[test]
fn a_sentence_with_no_word_of_the_tool_does_not_sink_the_rest() {
    for (name, description) in [
        (
            "add_note",
            "Adds a note to the team's board. Use it to record a decision. \
             Returns the new note's ID. Requires the notes:write scope.",
        ),
        (
            "get_forecast",
            "Gets the 5-day forecast for a city. Use it to plan a picnic. \
             Returns temperature, wind and chance of rain. Needs WEATHER_API_KEY.",
        ),
    ] {
        let checked = check_tools(json!([{ "name": name, "description": description }]));
        let score = &checked.scores[0].score;
        assert!(
            score.points >= 70 && score.missing.is_empty(),
            "{name}: {score:?}"
        );
    }
}

#[test]
fn any_wording_of_a_result_counts() {
    for wording in [
        "Returns",
        "You get back",
        "Reports",
        "Responds with",
        "Each row has",
        "The reply holds",
    ] {
        let description = format!("Weighs one silo. {wording} the tonnes, moisture and crop.");
        assert_eq!(
            points("weigh_silo", &description),
            points(
                "weigh_silo",
                "Weighs one silo. Returns the tonnes, moisture and crop."
            ),
            "{wording}"
        );
    }
}

#[test]
fn a_part_in_unusual_words_is_not_called_missing() {
    for description in [
        "Enrols a student in a course. If seats remain the status is enrolled. Requires approval.",
        "Asks the council to collect a sofa. They name the day when a slot exists. Only three a year.",
        "Searches granted patents. Results are ranked by relevance and capped at 100.",
        "Crops a photo, leaving the original untouched, and returns the new file's path.",
    ] {
        let checked = check_tools(json!([{ "name": "do_chore", "description": description }]));
        assert_eq!(checked.scores[0].score.missing, [], "{description}");
    }
}

#[test]
fn a_copy_of_another_tools_description_is_capped() {
    let tools = json!([{ "name": "get_user", "description": GOOD }, { "name": "get_team", "description": GOOD }]);
    assert_eq!(check_tools(tools).scores[1].score.points, 20);
}

#[test]
fn verbose_shows_what_each_sentence_earned_and_names_the_parameter() {
    let sandbox = crate::support::Sandbox::new();
    let spec = "- name: weigh_silo\n  description: Weighs one silo. Returns the tonnes.\n  parameters: { silo: { type: string } }";
    let run = sandbox.run_with_input(&["lint", "-", "--verbose"], spec);
    run.says("+20  result      Returns the tonnes")
        .says("use, parameter `silo`");
    sandbox
        .run(&["explain", "score"])
        .status(0)
        .says("A sentence of filler costs 10 points");
}

#[test]
fn missing_parts_are_named() {
    let checked = check_tools(json!([{
        "name": "get_user_profile",
        "description": "Retrieves one user's profile. Returns the user's name and email.",
        "inputSchema": { "properties": { "user": { "type": "string", "description": "Login of the account's owner." } }, "required": ["user"] },
    }]));
    assert_eq!(checked.scores[0].score.missing, [Part::Use]);
}

#[test]
fn a_full_description_can_reach_the_top() {
    let description = "Lists the unpaid invoices of one customer, newest first, leaving out drafts and credit notes from closed fiscal years in any currency. \
        Use it to find an invoice's number before sending a reminder. Returns each invoice's number, total and due date. \
        Requires a billing token with the invoices scope.";
    assert!(points("list_invoices", description) >= 95);
}

#[test]
fn other_languages_draw_no_finding_and_are_scored() {
    for (description, parameter) in [
        (
            "Pobiera listę niezapłaconych faktur klienta. Zwraca numer, kwotę i termin płatności każdej faktury. Wymaga tokenu dostępu.",
            "Identyfikator klienta.",
        ),
        (
            "Pobiera faktury klienta z systemu. Zwraca numer i kwoty. Wymaga klucza API.",
            "Data i numer klienta.",
        ),
        (
            "获取指定客户的未付发票列表。返回每张发票的编号、金额和到期日。需要访问令牌。",
            "客户编号",
        ),
        (
            "指定した顧客の未払い請求書を一覧表示します。各請求書の番号、金額、支払期限を返します。アクセストークンが必要です。",
            "顧客の番号",
        ),
        (
            "Lista todo o histórico de faturas do cliente. Retorna o número e o valor de cada fatura. Requer um token de acesso.",
            "Código do cliente.",
        ),
    ] {
        let schema = json!({ "properties": { "customer_id": { "type": "string", "description": parameter } }, "required": ["customer_id"] });
        let checked = check_tools(
            json!([{ "name": "list_invoices", "description": description, "inputSchema": schema }]),
        );
        assert!(
            checked.findings.is_empty(),
            "{description}: {:?}",
            checked.findings[0].message
        );
        assert!(
            checked.scores[0].score.points >= 50,
            "{description}: {:?}",
            checked.scores
        );
    }
}

#[test]
fn a_plain_description_beats_advertising_history_shorthand_and_another_subject() {
    let plain = points("weigh_silo", "Weighs one silo. Returns the tonnes.");
    for poor in [
        "A stunning, effortless and revolutionary way for farmers to know a silo, harvest after harvest.",
        "Silos have long been hard to weigh, tall and dusty. This began as a hobby project in a barn.",
        "PLC RTU poll via MBAP, LC ADC regs on the silo HMI.",
        "Returns the closing price of a share.",
    ] {
        assert!(points("weigh_silo", poor) < plain, "{poor}");
    }
}
