//! The index, read by the Rust runtime's own code.

use serde_json::{Value, json};

use super::*;

#[path = "../../templates/rust/runtime/search"]
mod runtime {
    pub mod ranking;
    pub mod results;
    use crate::search::{names, words};
}

fn spec(spec: &Value) -> Spec {
    let source = Source::new("spec.json", spec.to_string());
    Spec::from_document(Document::from_source(source).unwrap()).unwrap()
}

fn search(tools: &Value, query: &str) -> Value {
    let index = Search::build(&spec(
        &json!({ "http": { "baseUrl": "http://127.0.0.1:9" }, "tools": tools }),
    ));
    let index = runtime::ranking::Index::new(index.unwrap().index.leak());
    let query = runtime::results::Query {
        query,
        ..Default::default()
    };
    runtime::results::search(&index, &query, &names::Disabled::new(&[]))
}

fn best(tools: &Value, query: &str) -> String {
    search(tools, query)["tools"][0]["name"]
        .as_str()
        .unwrap_or_default()
        .to_owned()
}

fn named(names: &str) -> Value {
    names
        .split(' ')
        .map(|name| json!({ "name": name }))
        .collect()
}

fn described(descriptions: &[&str]) -> Value {
    let tool = |(at, text)| json!({ "name": format!("t{at}"), "description": text });
    descriptions.iter().enumerate().map(tool).collect()
}

#[test]
fn names_alone_answer_everyday_words() {
    let tools =
        named("listPayments createRefund deleteCustomer getCustomer disable_alert enable_alert");
    assert_eq!(
        best(&tools, "give the buyer their money back"),
        "createRefund"
    );
    assert_eq!(best(&tools, "get rid of this client"), "deleteCustomer");
    assert_eq!(best(&tools, "Turn off the alarms"), "disable_alert");
}

#[test]
fn the_wording_tells_which_kind_of_tool_is_wanted() {
    let tools = named("get_parcel create_parcel update_parcel delete_parcel list_parcels");
    assert_eq!(best(&tools, "which parcels are late"), "list_parcels");
    assert_eq!(
        best(&tools, "this parcel should be blue instead"),
        "update_parcel"
    );
    assert_eq!(best(&tools, "we don't need that parcel"), "delete_parcel");
}

#[test]
fn a_value_that_an_argument_allows_finds_the_tool() {
    let tools = json!([
        { "name": "open_dashboard" },
        { "name": "get_actions", "description": "Lists actions. One may be for an incident." },
        { "name": "get_events", "parameters": { "type": { "type": "string", "enum": ["INCIDENT", "CHANGE"] } } },
    ]);
    assert_eq!(best(&tools, "current incidents"), "get_events");
}

#[test]
fn words_that_a_name_runs_together_are_found_alone() {
    assert_eq!(
        best(&named("get_status get_filehistory"), "history"),
        "get_filehistory"
    );
}

#[test]
fn the_same_tools_give_the_same_index() {
    let tools =
        spec(&json!({ "tools": named("listPayments createRefund readConfigMap usuń_fakturę") }));
    let index = || Search::build(&tools).unwrap().index;
    assert!(index() == index());
}

#[test]
fn forms_and_compounds_find_their_word() {
    let tools = named("copy_entry readConfigMap list_webhooks");
    assert_eq!(best(&tools, "entries"), "copy_entry");
    assert_eq!(best(&tools, "configmaps"), "readConfigMap");
    assert_eq!(best(&tools, "webhook"), "list_webhooks");
}

#[test]
fn a_word_is_not_taken_for_a_shorter_one() {
    assert_eq!(best(&named("open_port close_door"), "portrait"), "");
}

#[test]
fn polish_is_found_in_other_cases_and_without_accents() {
    let tools = described(&[
        "Usuwa użytkownika.",
        "Wystawia fakturę dla klienta.",
        "Pobiera pliki.",
    ]);
    assert_eq!(best(&tools, "faktury"), "t1");
    assert_eq!(best(&tools, "UŻYTKOWNIKÓW"), "t0");
    assert_eq!(best(&tools, "uzytkownik"), "t0");
    assert_eq!(best(&tools, "plików"), "t2");
}

#[test]
fn chinese_is_found_without_spaces() {
    let tools = described(&["查询城市的天气预报", "删除指定的文件", "创建新的文档"]);
    assert_eq!(best(&tools, "明天北京天气怎么样"), "t0");
    assert_eq!(best(&tools, "把这个文件删掉"), "t1");
}

#[test]
fn keywords_outweigh_a_mention() {
    let tools = json!([
        { "name": "a", "description": "Lists rooms. A zamboni is no room." },
        { "name": "b", "description": "Books a machine.", "keywords": ["zamboni"] },
    ]);
    assert_eq!(best(&tools, "zamboni"), "b");
}

#[test]
fn the_tool_that_finds_an_id_is_offered_too() {
    let get = |name: &str, path: &str, parameters: Value| json!({ "name": name, "annotations": { "readOnlyHint": true }, "parameters": parameters, "http": { "path": path } });
    let tools = json!([
        get(
            "credits",
            "/films/{id}/credits",
            json!({ "id": { "type": "integer" } })
        ),
        get("all", "/films", json!({})),
    ]);
    let found = search(&tools, "credits");
    assert_eq!(
        found["tools"][0]["idsFrom"],
        json!([{ "argument": "id", "tool": "all" }])
    );
    assert_eq!(found["tools"][1]["name"], "all");

    let studio = json!({ "studio_id": { "type": "integer" } });
    let tools = json!([tools[0], get("made", "/studios/{studio_id}/films", studio)]);
    let found = search(&tools, "credits");
    assert_eq!(found["tools"][0]["idsFrom"][0]["tool"], "made");
}

#[test]
fn five_results_stay_small_however_large_the_tools() {
    let argument = |at| {
        (
            format!("argument_number_{at}"),
            json!({ "type": "string", "description": "Text. ".repeat(99) }),
        )
    };
    let parameters: serde_json::Map<_, _> = (0..200).map(argument).collect();
    let tool = |at| json!({ "name": format!("big_{at}"), "description": "\"big\" ".repeat(999), "parameters": parameters });
    let found = search(&(0..9).map(tool).collect(), "big");
    assert_eq!(found["tools"].as_array().unwrap().len(), 5);
    assert_eq!(found["tools"][0]["moreArguments"], true);
    assert!(found.to_string().len() < 4000);
}

#[test]
fn tools_without_tags_are_grouped_by_their_names() {
    let found = search(&named("get_note add_note get_room add_room ping"), "qqq");
    let group = |name, count| json!({ "name": name, "count": count });
    assert_eq!(
        found["groups"],
        json!([group("note", 2), group("room", 2), group("other", 1)])
    );
}

#[test]
fn a_server_switches_at_the_size_that_bob_refuses() {
    let sized = |bytes: usize| {
        let tools = |padding| json!([{ "name": "a", "description": "x".repeat(padding) }]);
        let frame = list_bytes(spec(&tools(1)).tools.iter().map(Tool::definition)) - 1;
        discovery(&spec(&tools(bytes - frame)))
    };
    assert_eq!(
        [sized(99_999), sized(100_000)],
        [Discovery::List, Discovery::Search]
    );
}

#[test]
fn a_listed_tool_cannot_take_one_of_the_four_names() {
    let clash = spec(&json!([{ "name": "describe_tool", "listed": true }]));
    let error = Search::build(&clash).err().unwrap();
    assert_eq!(
        error.0[0].message,
        "search lists a `describe_tool` of its own"
    );
}

#[test]
fn the_list_stays_small_with_any_number_of_groups() {
    let tool = |at| json!({ "name": format!("t{at}"), "tags": [format!("A rather long tag, number {at}")] });
    let tools = Search::build(&spec(&(0..400).map(tool).collect()))
        .unwrap()
        .tools;
    assert!(list_bytes(tools.iter().map(Tool::definition)) < 5000);
}
