//! `shisan report --html`.

use serde_json::{Value, json};

use crate::harness::{Run, Scratch};

#[test]
fn the_page_holds_every_game_and_names_stay_text() {
    let scratch = Scratch::new();
    let name = "</script><img/src=x>{{board}}";
    scratch.play(&["says:35", "traceback"], &format!("--games 4 --out out --name 1:{name}")).json();
    scratch.shisan("report out --json --html page.html --rows bottom").json();
    let page = scratch.read("page.html");
    assert!(!page.contains("<img") && page.matches("</script>").count() == 2);

    let data = page.split_once("x-ndjson\">").unwrap().1.split_once("</script>").unwrap().0;
    assert!(!page.replace(data, "").contains("{{"));
    let lines =
        Vec::from_iter(data.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    assert_eq!((lines.len(), &lines[0]["plan"]["brains"][0]["name"]), (5, &json!(name)));
    assert_eq!(lines[0]["rows"], "bottom");
    assert_eq!(lines[0]["games"][3], json!([4, [1, 0], "white", "crash", true, 6, 1, 4]));
    assert_eq!(lines[0]["trends"][0][1]["elo"][1], lines[0]["summary"]["elo"]);
    assert_eq!(lines[4]["moves"][3][2], json!({"score": 35}));
    assert!(lines[4]["stderr"].as_str().unwrap().ends_with("</script>"));
}

#[test]
fn only_an_earlier_report_is_replaced_unless_forced() {
    let scratch = Scratch::new();
    scratch.play(&["plain", "plain"], "--out out").json();
    scratch.write("page.html", "mine");
    assert!(scratch.shisan("report out --html page.html").error().contains("--force"));
    assert_eq!(scratch.read("page.html"), "mine");
    scratch.shisan("report out --json --html page.html --force").json();
    scratch.shisan("report out --json --html page.html").json();
    assert!(scratch.read("page.html").starts_with("<!doctype html>"));
}
