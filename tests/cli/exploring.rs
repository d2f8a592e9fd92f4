use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::{Child, Stdio},
};

use serde_json::{Value, json};

use crate::harness::{Sandbox, TD, TINY};

struct Server {
    process: Child,
    /// Such as `127.0.0.1:8471`.
    host: String,
    /// What follows that in the address.
    page: String,
}

impl Server {
    fn start(chomp: &Sandbox, players: &str) -> Self {
        let mut command = chomp.command(&format!("explore {players} --port 0 --json"));
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let url = serde_json::from_str::<Value>(&line).unwrap()["url"].as_str().unwrap().to_owned();
        let (host, page) = url["http://".len()..].split_once('/').unwrap();
        Self { process, host: host.to_owned(), page: format!("/{page}") }
    }

    fn url(&self) -> String {
        format!("http://{}{}", self.host, self.page)
    }

    /// The status and the body.
    fn send(&self, request: &str, headers: &str) -> (u16, String) {
        let (mut stream, mut reply) = (TcpStream::connect(&self.host).unwrap(), String::new());
        write!(stream, "{request} HTTP/1.1\r\nConnection: close\r\n{headers}\r\n\r\n").unwrap();
        stream.read_to_string(&mut reply).unwrap();
        (reply[9..12].parse().unwrap(), reply.split_once("\r\n\r\n").unwrap().1.to_owned())
    }

    fn get(&self, path: &str) -> (u16, String) {
        self.send(&format!("GET {path}"), &format!("Host: {}", self.host))
    }

    fn json(&self, path: &str) -> Value {
        serde_json::from_str(&self.get(path).1).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

#[test]
fn the_server_says_what_the_commands_say() {
    let chomp = Sandbox::new();
    let server = Server::start(&chomp, "run-v1 sweep-v1/azal,seed=1");
    for (player, name) in ["run-v1", "sweep-v1/azal,seed=1"].iter().enumerate() {
        for position in ["4,4,2", "2,2,1"] {
            let view =
                server.json(&format!("/api/view?player={player}&iteration=20&position={position}"));
            assert_eq!(view["bite"], chomp.json(&format!("move {name} {position}"))["bite"]);
            assert_eq!(
                view["winning_bites"],
                chomp.json(&format!("solve {position}"))["winning_bites"]
            );
            let policy: Vec<(Value, f64)> = serde_json::from_value(view["policy"].clone()).unwrap();
            assert!((policy.iter().map(|(_, share)| share).sum::<f64>() - 1.0).abs() < 1e-5);
            assert_eq!(policy.iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap().0, view["bite"]);
        }
        let (mistakes, score) = (
            server.json(&format!("/api/mistakes?player={player}&iteration=20")),
            chomp.json(&format!("eval {name}")),
        );
        assert_eq!(
            json!([mistakes["count"], mistakes["smallest"][0]]),
            json!([score["wrong_positions"], score["mistakes"][0]["position"]])
        );
    }
}

#[test]
fn the_checkpoints_are_those_that_a_run_has_now() {
    let chomp = Sandbox::new();
    chomp.text(&format!("train quick.toml {TINY} --set checkpoint_every=1 --out run"));
    let name = chomp.list("run/checkpoints").into_iter().rev().nth(1).unwrap();
    let (first, aside) = (chomp.path("run/checkpoints").join(name), chomp.path("aside"));
    let rename = |from, to| std::fs::rename(from, to).unwrap();
    rename(&first, &aside);
    let server = Server::start(&chomp, "run");
    let offers_first = || {
        let listed = server.json("/api/players")[0]["checkpoints"].as_array().unwrap().clone();
        (listed.contains(&json!({"iteration": 1})), server.get("/api/scene?name=run&iteration=1").0)
    };
    rename(&aside, &first);
    assert_eq!(offers_first(), (true, 200));
    rename(&first, &aside);
    assert_eq!(offers_first(), (false, 400));
}

#[test]
fn any_player_can_be_explored() {
    let chomp = Sandbox::new();
    chomp.write("answers.jsonl", r#"{"position":[3,3,3],"bite":[3,3]}"#);
    let server = Server::start(&chomp, "exact file:answers.jsonl classic --board 4x7");
    let view = |player, position| {
        server.json(&format!("/api/view?player={player}&iteration=0&position={position}"))
    };
    assert_eq!(
        (&view(0, "4x7")["bite"], &view(1, "3x3")["policy"]),
        (&json!([3, 4]), &json!([[[3, 3], 1.0]]))
    );
    assert_eq!(
        server.json("/api/mistakes?player=2&iteration=0")["count"],
        chomp.json("eval classic --board 4x7")["wrong_positions"]
    );
    assert_eq!(server.get("/api/view?player=0&iteration=0&position=5x7").0, 400);
}

#[test]
fn scores_are_shown_as_a_policy() {
    let chomp = Sandbox::new();
    chomp.write("bar", r#"{"position":[2,1],"bite":[1,2],"scores":[[0,0.75],[0.25]]}"#);
    let scene =
        Server::start(&chomp, "file:bar").json("/api/scene?player=0&iteration=0&position=2,1");
    assert_eq!(
        [&scene["rows"][0][1]["bite"]["share"], &scene["rows"][1][0]["bite"]["share"]],
        [0.75, 0.25]
    );
    chomp.write("divisors", r#"{"position":[4],"bite":2,"scores":{"2":-3,"4":-3}}"#);
    let scene = Server::start(&chomp, "file:divisors --board divisor␣4")
        .json("/api/scene?player=0&iteration=0");
    assert_eq!(scene["rows"][1][0]["bite"]["share"], 0.5);
}

#[test]
fn a_scene_says_whether_scores_were_given_that_it_cannot_show() {
    let chomp = Sandbox::new();
    let line = |position, scores| format!(r#"{{"position":{position},"bite":[1,2]{scores}}}"#);
    let cases = [
        ("2", "", false),
        ("3", r#","scores":null"#, false),
        ("2,1", r#","scores":[[0,1],[2]]"#, false),
        ("2,2", r#","scores":[[0,1],[2]]"#, true),
        ("3,1", r#","scores":"high""#, true),
    ];
    chomp.write("bar", cases.map(|(rows, scores, _)| line(format!("[{rows}]"), scores)).join("\n"));
    let server = Server::start(&chomp, "file:bar");
    for (position, _, is_misshapen) in cases {
        let scene = server.json(&format!("/api/scene?player=0&iteration=0&position={position}"));
        assert_eq!(scene["has_misshapen_scores"], is_misshapen, "{position}");
    }
}

#[test]
fn a_scene_is_of_any_board_that_its_player_can_play() {
    let chomp = Sandbox::new();
    let cells = |scene: &Value| {
        Vec::from_iter(
            scene["rows"]
                .as_array()
                .unwrap()
                .iter()
                .flat_map(|row| row.as_array().unwrap().clone()),
        )
    };
    let winning = |scene: &Value| {
        Vec::from_iter(
            cells(scene)
                .into_iter()
                .filter(|cell| cell["bite"]["wins"] == true)
                .map(|cell| cell["name"].clone()),
        )
    };
    let server = Server::start(&chomp, "exact random");
    let scene = |question: &str| server.json(&format!("/api/scene?iteration=0&{question}"));
    assert_eq!(winning(&scene("name=exact")), ["4,9", "5,6"]);
    assert_eq!(winning(&scene("name=exact&board=100x100")), ["2,2"]);
    assert_eq!(scene("name=random&position=40x50")["outcome"], "win");
    assert_eq!(scene("name=random&position=50,40^30")["outcome"], Value::Null);
    assert_eq!(scene("name=exact&board=2x2&position=3,1")["board"], "2x3");
    for (question, cause) in [
        ("name=run-v1", "started without it"),
        ("name=exact&board=3x33334", "limit of 100000 cells"),
        ("name=exact&board=poset+quick.toml", "board"),
        ("name=exact&board=3x3x3", "started without it"),
    ] {
        let (status, body) = server.get(&format!("/api/scene?iteration=0&{question}"));
        assert!(status == 400 && body.contains(cause), "{body}");
    }

    // 3 xor 4 xor 5 is 2, and only the first heap can give that up.
    let server = Server::start(&chomp, "exact --board nim␣3,4,5");
    let heaps = server.json("/api/scene?name=exact&iteration=0");
    assert_eq!(winning(&heaps), ["1,2"]);
    assert_eq!(cells(&heaps)[0]["above"], json!(["1,2", "1,3"]));
    assert_eq!(cells(&heaps)[0]["bite"]["answer"], json!({"bite": "3,5", "leaves": "0,4,4"}));
    assert_eq!(
        server.json("/api/scene?name=exact&iteration=0&position=0,0,0")["bite"],
        Value::Null
    );
    assert_eq!(server.json("/api/mistakes?name=exact&iteration=0")["count"], 0);
}

#[test]
fn other_hosts_other_files_and_oversized_questions_are_refused() {
    let chomp = Sandbox::new();
    let server = Server::start(&chomp, "run-v1 --allow-host Hub.example");
    let (host, view) = (&server.host, "/api/view?player=0&iteration=20&position=");
    for (headers, status) in [
        (format!("Host: {host}\r\nOrigin: http://{host}"), 200),
        (format!("Host: {}", host.replace("127.0.0.1", "localhost")), 200),
        (format!("Host: {}", host.replace("127.0.0.1", "rebound.example")), 403),
        (format!("Host: {host}\r\nOrigin: http://elsewhere.example"), 403),
        (format!("Host: {host}\r\nOrigin: http://127.0.0.1:1"), 403),
        (format!("Host: {host}\r\nOrigin: null"), 403),
        ("Host: localhost:9000\r\nOrigin: http://localhost:9000".into(), 200),
        ("Host: [::1]:9000".into(), 200),
        ("Host: localhost:9000\r\nOrigin: http://localhost:9001".into(), 403),
        ("Host: hub.example\r\nOrigin: https://hub.example".into(), 200),
        ("Host: hub.example.elsewhere.example".into(), 403),
        ("Host: elsewhere.example@localhost".into(), 403),
        (format!("Host: {host}\r\nSec-Fetch-Site: cross-site"), 403),
    ] {
        assert_eq!(server.send("GET /api/players", &headers).0, status, "{headers}");
    }
    assert_eq!(server.send("POST /api/players", &format!("Host: {host}")).0, 405);
    for (path, status, cause) in [
        ("/../quick.toml", 404, ""),
        ("/run-v1/config.toml", 404, ""),
        ("/api/view?player=sweep-v1&iteration=20", 400, "player"),
        ("/api/view?player=1&iteration=20&position=1", 400, "no checkpoint"),
        (&format!("{view}9999x9999"), 400, "do not fit"),
        (&format!("{view}1,2"), 400, "never grow"),
        (&format!("{view}{}", "1,".repeat(15_000)), 414, "limit"),
    ] {
        let (answered, body) = server.get(path);
        assert!(answered == status && body.contains(cause), "{answered} {body}");
    }
    chomp.refuses("explore run-v1 --board 9x9", "do not fit");
    chomp.refuses(&format!("explore --port {}", host.split_once(':').unwrap().1), "cannot listen");
}

#[test]
#[ignore = "needs Chromium and Playwright"]
fn the_page_works_in_a_browser() {
    let chomp = Sandbox::new();
    chomp.text(&format!(
        "train quick.toml {TINY} --set board=4x7 --set checkpoint_every=1 --out <script>"
    ));
    let server = Server::start(&chomp, "<script> pretrained exact");
    let divisors = Server::start(&chomp, "exact --board divisor␣36");
    let urls = [server.url(), divisors.url()].join(" ");
    assert_eq!(chomp.python("drive_page.py", &urls), "done\n");
}

#[test]
#[ignore = "needs Chromium and Playwright"]
fn the_game_the_view_and_the_history_are_apart_in_a_browser() {
    let chomp = Sandbox::new();
    for (run, board) in [("wide", "10x11"), ("small", "4x7"), ("heaps", "nim␣2,3")] {
        let weak = "--set network.body=tuples --set td.games=1 --set td.reviews=1";
        chomp.text(&format!("train quick.toml {TINY} {TD} {weak} --set board={board} --out {run}"));
    }
    chomp.write("chain", "a < b < c");
    chomp.write("fork", "b > a < c");
    let servers = [
        "wide small heaps exact random@20",
        "exact --board 3x3x3",
        "exact --board poset␣chain",
        "exact --board poset␣fork",
    ]
    .map(|players| Server::start(&chomp, players));
    let urls = servers.each_ref().map(Server::url);
    assert_eq!(
        chomp.python("change_view.py", &format!("{} {}", urls.join(" "), servers[0].process.id())),
        "done\n"
    );
}

#[test]
#[ignore = "needs Chromium and Playwright"]
fn a_long_bar_is_seen_through_a_window_in_a_browser() {
    let chomp = Sandbox::new();
    let server = Server::start(&chomp, "sheets-v3.ckpt random pretrained");
    let heaps = Server::start(&chomp, "exact --board nim␣3,5,7");
    let urls = [server.url(), heaps.url()].join(" ");
    assert_eq!(chomp.python("move_window.py", &urls), "done\n");
}

#[test]
#[ignore = "needs Chromium and Playwright"]
fn what_the_page_says_stays_true_in_a_browser() {
    let chomp = Sandbox::new();
    chomp.text(&format!(
        "train quick.toml {TINY} --set board=4x7 --set checkpoint_every=1 --out weak"
    ));
    let server = Server::start(&chomp, "exact random weak sheets-v3.ckpt");
    assert_eq!(chomp.python("read_words.py", &server.url()), "done\n");
}

#[test]
#[cfg(unix)]
#[ignore = "needs Chromium and Playwright"]
fn an_engine_may_stall_or_crash_in_a_browser() {
    let answer = crate::externals::NIBBLE.replace(r#"]}""#, r#"],\"scores\":[1]}""#);
    let chomp = crate::externals::with_engine(&format!(
        "if [ -e crash ]; then rm crash; exit 3; fi
        if [ -e stall ]; then count=$((count + 1)); fi
        while [ \"$count\" = 3 ] && [ -e stall ]; do sleep 0.05; done
        {answer}
        if [ \"$count\" = 3 ]; then exec sleep 1000; fi"
    ));
    let server = Server::start(&chomp, "exec:sh␣engine.sh --board 4x5 --timeout 1000");
    assert_eq!(chomp.python("trouble_engine.py", &server.url()), "done\n");
}

#[test]
#[cfg(unix)]
fn an_engine_is_served_only_under_a_token() {
    let chomp = crate::externals::with_engine(crate::externals::NIBBLE);
    let players = "exec:KEY=hunter2␣sh␣engine.sh exec:KEY=hunter3␣sh␣engine.sh";
    let (server, question) =
        (Server::start(&chomp, players), "api/view?player=0&iteration=0&position=2,2");
    let other = Server::start(&chomp, players);
    for path in ["/", "/api/players", &format!("/{question}"), &format!("{}{question}", other.page)]
    {
        assert_eq!(server.get(path).0, 404, "{path}");
    }
    assert!(!chomp.path("asked").exists());
    let page = &server.page;
    assert_eq!([server.get(page).0, server.get(&format!("{page}app.js")).0], [200, 200]);
    assert_eq!(server.json(&format!("{page}{question}"))["bite"], json!([2, 2]));
    let listed = server.json(&format!("{page}api/players"));
    assert_eq!(
        [&listed[0]["name"], &listed[1]["name"]],
        ["exec:KEY=... sh engine.sh", "exec:KEY=... sh engine.sh (player 2)"]
    );
    assert_eq!(Server::start(&chomp, "exact").page, "/");
}
