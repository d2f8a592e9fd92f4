//! Posets and the names of games, as people write them.

use chomp_posets::{Poset, PosetFile, PosetFormat, Relative, Spelling};
use chomp_solver::Solver;
use proptest::{prelude::*, test_runner::RngSeed};

fn read_as(text: &str, format: Option<PosetFormat>) -> Result<PosetFile, String> {
    let memory = Solver::default().budget();
    PosetFile::read(text.as_bytes(), "".as_ref(), format, Spelling::Checked, memory)
        .map_err(|error| error.to_string())
}

fn read(text: &str) -> Result<Poset, String> {
    read_as(text, None).map(|file| file.poset)
}

#[test]
fn a_poset_is_the_same_however_it_is_written() {
    let clean = read("a < b < c\na < d\ne").unwrap();
    assert_eq!(clean.names(), ["a", "b", "c", "d", "e"]);
    for text in [
        "e\nc > b > a\nd>a",
        "a,b\nb,c\na,d\ne,\n,\n",
        "a b\nb  c\na\td\ne",
        "\u{feff}a;b\r\n\r\nb;c\r\na;d;;\r\ne;\r\n",
        "\"a\",\"b\"\n\"b\",\"c\"\n\"a\",\"d\"\n\"e\",\"\"",
        "a,<,b,<,c\na,<,d\ne",
        "a -> b → c # a chain\n# and more\na ≤ d;\ne <= e",
        "a < b, d\nb < c\ne",
        "a < b < c\na < d\ne\na < b",
        "My small poset\n\nFrom,To\na,b\nb,c\na,d\ne",
        "Poset\nupper;lower\nb;a\nc;b\nd;a\ne",
        "sep=;\nnode 1;node 2\na;b\nb;c\na;d\ne",
        "A poset with a chain:\na < b < c\na < d\ne",
        "Values,\nfrom,to\na,b\nb,c\na,d\ne",
        "```csv\na poset\na b\nb c\na d\ne\n```",
        "a --> b => c\nd <-- a\ne",
        "- a < b // first\n2. b < c\n* a d\n3) e",
        "source target\na b\nb c\na d\ne",
        "a b {}\nb c {'weight': 2}\na d {}\ne e {}",
        "# written by a program\na b d\nb c\nc\nd\ne",
        "a,b,{}\nb,c,{'weight': 2, 'label': 'x<y'}\na,d,{}\ne,e,{}",
        "a\tb\t{}\nb\tc\t{'weight': 2}\na\td\t{}\ne\te\t{}",
        "# networkx\na 2\nb {}\nd {'weight': 2}\nb 1\nc {}\nc 0\nd 0\ne 0",
        "```csv\nfrom,to,weight\na,b,1\nb,c,1\na,d,1\ne,,1\n```",
        "from,to,note\n# was,\"x\na,b,\"long, short\"\n# and,y\"\nb,c\na,d\ne",
        "parent,child\na,b\nb,c\na,d\ne",
        "child,parent\nb,a\nc,b\nd,a\ne",
        "id,parent,weight\nb,a,1\nc,b,1\nd,a,1\ne,,1",
        "from,to,note\na,b,\"two lines:\nx,y\"\nb,c\na,d\ne",
        "a b\nb c\n-----\na d\ne e",
        "task,depends_on\nb,a\nc,b\nd,a\ne,",
        ",target,weight,source\n0,b,1,a\n1,c,1,\"b\"\n2,d,1,a\n3,,,e",
        "element,less_than\na,b\nb,c\na,d\ne",
        "element,greater_than\nb,a\nc,b\nd,a\ne",
        "from,to,note\na,b,\"x; y\"\nb,c\na,d\ne",
        r#"{"relations": [["a", "b"], ["b", "c"], ["a", "d"], [null, "e"]]}"#,
        "digraph { Node [shape=box]; // 5\" wide\n subgraph s { e } a -> {b d}; b -> c }",
        "```json\n# the (pairs\n[['a', 'b'], ['b', 'c'],\n ['a', 'd'], ['e']]\n```",
        "```dot\ndigraph { rankdir=BT; edge [dir=none]; a -> {b d}; b -> c; e }\n```",
        ",0,1\n0,a,b\n1,b,c\n2,a,d\n3,e,",
        "[['a', 'b'], ('b', 'c'), ['a', 'd'], ['e', 'e']]",
        "[\"a\",\"b\"]\n[\"b\",\"c\"]\n{\"from\":\"a\",\"to\":\"d\"}\n[\"e\"]",
        r#"{"a": ["b", "d"], "b": ["c"], "e": []}"#,
        r#"{"directed": true, "nodes": [{"id": "e"}, "a", "b", "c", "d"], "edges": [{"source": "a", "target": "b"}, ["b", "c"], ["a", "d"]]}"#,
        "// a graph\nstrict digraph G {\n rankdir=BT; node [shape=box]\n {rank=same; e}\n \"a\" -> {b d} [label=\"{\"]; b -> c }",
    ] {
        assert_eq!(read(text), Ok(clean.clone()), "{text}");
    }
}

#[test]
fn names_may_hold_spaces_brackets_and_words_of_headers() {
    for (text, names) in [
        ("New York < USA\nNew York", &["New York", "USA"][..]),
        ("{} < {1}, {2}\n{1} {1, 2}\n{3,4}", &["{3,4}", "{}", "{1}", "{1, 2}", "{2}"]),
        ("(1,1),(1,2)", &["(1,1)", "(1,2)"]),
        ("bottom,top\nbottom,side", &["bottom", "side", "top"]),
        ("node1,node2\nnode3,node4", &["node1", "node2", "node3", "node4"]),
        ("a1,a2\nb1,b2", &["a1", "a2", "b1", "b2"]),
        ("start,end\nstart,fork", &["start", "end", "fork"]),
        ("a,b\nlow,high\nx,y", &["a", "b", "low", "high", "x", "y"]),
        ("(0, 0) (0, 1) {}", &["(0, 0)", "(0, 1)"]),
        ("{} a\n{} b", &["{}", "a", "b"]),
        ("{1} {}", &["{1}", "{}"]),
        ("-2<-1", &["-2", "-1"]),
        ("t-1 < t-2\nt-3", &["t-1", "t-2", "t-3"]),
        ("x y\na < b", &["a", "b", "x", "y"]),
        ("lower,upper\n\"x<1\",\"x -> y\"\n\"x -> y\",z", &["x<1", "x -> y", "z"]),
        ("lower,upper,note\nx<1,x<2,", &["x<1", "x<2"]),
        (r#"[["a < b", "c"]]"#, &["a < b", "c"]),
        ("Get up < Wash hair < Work", &["Get up", "Wash hair", "Work"]),
        ("a < \"a b\" < b", &["a", "a b", "b"]),
        ("{'a'} -> {'a','b'}", &["{'a'}", "{'a','b'}"]),
        ("[[1]] [[1],[2]]", &["[[1]]", "[[1],[2]]"]),
        ("caf\u{e9} < b\ncafe\u{301} < c", &["caf\u{e9}", "b", "c"]),
        ("\"a⊂b\" < ⊤", &["a⊂b", "⊤"]),
        ("from,to\nplan,Bug #1\nplan,Bug #2", &["plan", "Bug #1", "Bug #2"]),
        ("plan < Bug #1 # the first\nplan < Bug #2 #second", &["plan", "Bug #1", "Bug #2"]),
        ("rise < \"make tea\" < go", &["rise", "make tea", "go"]),
    ] {
        let poset = read(text).unwrap();
        assert_eq!(poset.names(), names, "{text}");
        assert_eq!(poset.to_string().parse::<Poset>().unwrap(), poset);
    }
}

#[test]
fn what_is_wrong_or_ambiguous_is_named_with_its_line() {
    for (text, cause) in [
        ("x < a < b\nb < c\nc,a\nc < y", "cycle: a < b < c < a"),
        ("a < a", "cycle: a < a"),
        ("a < b\nb <", "line 2: a sign needs a name"),
        ("a < b\na b c", "line 2: it has 3 names"),
        ("a,b,c", "line 1: it has 3 names"),
        ("a, b < c < d", "line 1: it is unclear"),
        ("a < b\nA < c", "line 2: \"A\" and \"a\" may be one element"),
        ("1,2\n2.0,3", "line 2: \"2.0\" and \"2\""),
        ("Chocolate bars\na b", "line 1: it may be a title"),
        ("u,v\n1,2", "line 1: it may be a title"),
        ("a < b\n(a, c)", "line 2: it may be an edge"),
        ("a < \"b", "line 1: a quote"),
        ("1,2\n1E+00,3", "line 2: \"1E+00\" and \"1\""),
        ("Winter clothes\nsocks < shoes", "line 1: it may be a title"),
        ("from,to", "line 1: it may be a title"),
        ("Order (a < b)\na < b", "line 1: a sign stands inside brackets"),
        ("#REF!,b", "line 1: \"#REF!\" cannot be a name"),
        ("a<-b", "line 1: it has an unknown sign"),
        ("a ==> b", "line 1: it has an unknown sign"),
        ("'a','b'\nb,c", "line 2: \"b\" and"),
        ("{1} < {1,2}\n{2} < {1, 2}", "line 2: \"{1, 2}\" and"),
        ("a < b.\nb < c.", "line 2: \"b\" and \"b.\""),
        ("a-b\nb-c", "line 1: it may be an edge"),
        ("4 3\n1 2\n2 3\n2 4", "line 1: it may be a title"),
        (&format!("{0} < {0}", "a,".repeat(2_300)), "limit of 5000000 relations"),
        ("a 2\nb {}\nb 0", "line 2: \"{}\" is hardly a name; use `poset --format edges`"),
        ("p -> q;\np [shape=box];", "line 2: \"[shape=box]\" is hardly a name"),
        ("p -> q [color=red];", "`--format dot`"),
        ("a b\nb: c", "line 2: \"b:\" is hardly a name"),
        ("1 < 2 < ... < 9", "line 1: \"...\" is hardly a name"),
        ("task,depends_on\na,-\nb,a", "line 2: \"-\" cannot be a name"),
        ("from,to,note\n\na,b,\"open\nb,c,x", "line 3: a quote opens a cell"),
        ("digraph { a-1 -> b }", "needs quotes"),
        ("digraph { a -> node }", "expected a name"),
        ("digraph { a -> b", "expected a name"),
        ("digraph { a [label=<x] }", "expected the end of a string"),
        ("digraph { a }\ndigraph { b }", "line 2: it cannot be read as DOT"),
        ("digraph { subgraph s {a} subgraph s {b} -> c }", "in parts"),
        ("from,to,weight\n{1},{1,2}", "line 2: a bracket is not closed"),
        ("from, to, weight\na, \"b, c\", 1", "line 2: it has more cells"),
        ("a⊂b", "line 1: it has an unknown sign"),
        ("a < b\nc=d", "line 2: it may be an edge"),
        ("0,1\na,b\nc,d", "line 1: it may be a title"),
        ("table\nchair < desk", "line 1: it may be a title"),
        ("Get up < Leave home\nWash hair", "line 2: it may be an edge"),
        ("graph { a -- b }", "not directed"),
        ("digraph {\n a -> ; }", "line 2: it cannot be read as DOT"),
        (&format!("digraph {}}}", "{".repeat(99)), "limit of 64 levels"),
        ("from,to,weight\n#N/A,b,1", "line 2: \"#N/A\" cannot be a name"),
        ("task,before\nb,a\nc,a", "line 1: it may be a title"),
        ("\"V1\",\"V2\"\na,b", "line 1: it may be a title"),
        ("X1,X2\na,b", "line 1: it may be a title"),
        ("n_0 n_1\nsocks shoes", "line 1: it may be a title"),
        ("start,end\nsocks,shoes", "line 1: it may be a title"),
        ("Left;Right\nsocks;shoes", "line 1: it may be a title"),
        ("task,depends_on\nb,a\nc,\"a,b\"", "line 3: a cell may be"),
        ("task,depends_on,days\na,NA,1", "line 2: a cell may be"),
        ("from to\na NA", "line 2: a cell may be"),
        ("from,to,\"note\na,b", "line 1: a quote opens a cell"),
        ("from,to,weight\n1,a,b,5\n2,b,c,5", "line 2: it has more cells"),
        (r#"{"a": ["b"], "a": ["c"]}"#, "two lists of successors"),
        ("from,to\na,NA", "line 2: a cell may be"),
        (r#"{"source": ["a"], "target": ["b"]}"#, "may be columns"),
        (r#"{"nodes": [{"id": "a"}], "links": [[0, 1]]}"#, "not among the nodes"),
        ("digraph { 2x3 -> a }", "needs quotes"),
        ("[[1, 2, 3]]", "not a pair"),
        (r#"[["-", "c"]]"#, "cannot be a name"),
        ("a,#N/A", "line 1: \"#N/A\" cannot be a name"),
        ("low < x, y < high", "line 1: it is unclear"),
        ("a < b\np<q r<s", "line 2: \"q r\" may be one name or several"),
        ("b < d\nc < d\na < b c", "line 3: \"b c\" may be one name or several"),
        ("x < y\n\"a < b\",", "line 2: it may be an edge"),
        ("from,to\nx>1,y", "line 2: under a header"),
        ("from,to,note\nSmith, Ann,b,x", "line 2: it has more cells"),
        ("digraph { a -> b; b -> c [style=\"dashed,invis\"] }", "invisible"),
        ("digraph { edge [color=transparent]; a -> b }", "invisible"),
        ("digraph {\n a -> b [dir=back] }", "line 2: `dir` turns an arrow"),
        ("digraph { a -> b [arrowhead=none] }", "rankdir=BT"),
        ("digraph { /* rankdir=BT */ a -> b [dir=none] }", "rankdir=BT"),
        ("digraph { a -> b [dir=none, label=\"rankdir=BT\"] { rankdir=BT } }", "rankdir=BT"),
        ("digraph { rankdir=BT; a -> b [dir=none]; rankdir=TB }", "rankdir=BT"),
        ("digraph { a -> b [color=none] }", "invisible"),
        ("digraph { a -> b [color=\"#FFaa0000\"] }", "invisible"),
        ("digraph { a -> b [color=\"0.5 1 1 0\"] }", "invisible"),
        ("digraph { edge [penwidth=0.0] a -> b }", "invisible"),
        ("digraph { a [style=invis] a -> b }", "invisible"),
        ("a < b #1\nb < c #2", "line 1: \"b #1\" may be one name or several"),
        ("from,to\nplan,Q1 #2", "line 2: a # may begin a comment or not"),
        ("from,to\nplan,Bug #A", "line 2: a # may begin a comment or not"),
        ("a b\np < q r < s", "line 2: \"q r\" may be one name or several"),
        ("rise < make tea < go", "line 1: \"make tea\" may be one name or several; quote it"),
        ("buy tea < brew  bake < eat cake", "line 1: a wide gap may part two relations"),
        ("buy tea < brew tea bake cake < eat cake", "may be one name or several"),
        ("", "no relation is found"),
        ("{(a,b),(b,c)}", "no relation is found"),
        ("a < b\nａ < c", "may be one element or two"),
        ("from,to,weight\na,b,2\nTotal,,2", "line 3: it may be a total"),
        ("to,weight\nshoes,1\nbelt,2", "line 1: it may be a title"),
        ("DQc", "no relation is found"),
    ] {
        let error = read(text).unwrap_err();
        assert!(error.contains(cause), "{text}: {error}");
    }
    assert_eq!("\"e\u{301}\" < é".parse::<Poset>().unwrap().names().len(), 2);
    assert_eq!("a < A".parse::<Poset>().unwrap().names(), ["a", "A"]);
}

#[test]
fn a_format_allows_an_antichain_but_no_matrix() {
    assert_eq!(read_as("p\nq", Some(PosetFormat::Edges)).unwrap().poset.names(), ["p", "q"]);
    assert_eq!(read("p <= p\nq").unwrap().names(), ["p", "q"]);
    for matrix in [",p,q,r\np,0,1,1\nq,0,0,0\nr,0,0,0", "0 0 1 1\n1 0 0 0\n2 0 0 0"] {
        for format in [None, Some(PosetFormat::Adjacency), Some(PosetFormat::Edges)] {
            assert!(!read_as(matrix, format).unwrap_err().contains("adjacency"), "{matrix}");
        }
    }
}

#[test]
fn dot_is_read_by_its_grammar() {
    for (dot, relations) in [
        ("digraph { 000 -> 001 -> -1.5; 001->.5 }", "000 < 001 < -1.5\n001 < .5"),
        ("STRICT DiGraph { Subgraph s { a -> b } EDGE [color=red] }", "a < b"),
        (
            "digraph { a [label=<x<sub>1</sub>>]; a -> b; b [label=<<b>y</b>>]; b -> c }",
            "a < b < c",
        ),
        ("digraph { a:p:ne -> b:s }", "a < b"),
        ("digraph { {a b} -> c -> subgraph { d -> e } }", "a, b < c\nc < d, e\nd < e"),
        ("digraph { a, b -> c }", "a, b < c"),
        ("digraph { node [color=transparent] a [penwidth=0] a -> b [color=\"#ff0000\"] }", "a < b"),
        ("digraph { subgraph cluster_0 { graph [style=invis] a -> b } }", "a < b"),
        ("digraph { a -> b [dir=none] graph [rankdir=\"BT\"] }", "a < b"),
        ("digraph { \"node\" -> \"a\" + \"b\" -> \"c\\\nd\" -> é }", "node < ab < cd < é"),
        (r#"digraph { a [label="\"]", x="\\"][y=1; z=2] a -> b }"#, "a < b"),
        ("/* a\n -> c */ digraph \"G\" { # x -> y\n a -> b } // done", "a < b"),
    ] {
        assert_eq!(read(dot), Ok(read(relations).unwrap()), "{dot}");
    }
}

#[test]
fn what_was_assumed_is_said() {
    let said = |text| read_as(text, None).unwrap().to_string();
    assert!(said("child,parent\nb,a").ends_with(r#"line 1; "parent" is below "child""#));
    assert_eq!(said("0 1\n0 2\n1 3\n2 3"), "4 elements and 4 relations");
    assert_eq!(said("a < b < c\na < c"), "3 elements and 3 relations");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 20_000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_graph_is_refused_or_read(body in r#"(->|subgraph |node|/\*|\*/|[ab0é.<>=,;:+\n "\\#{}\[\]-]){0,12}"#) {
        if let Ok(poset) = read(&format!("digraph {{ {body} }}")) {
            prop_assert_eq!(poset.to_string().parse::<Poset>().ok(), Some(poset));
        }
    }

    #[test]
    fn any_text_is_refused_or_reads_back_from_its_definition(
        text in "(poset\n|nim |divisor |box |)([abA1-3x<>=,;\t\n\n \"#(){}é≤:'\\[\\]-]|from|to|title){0,16}",
    ) {
        if let Ok(game) = text.parse::<Relative>() {
            prop_assert_eq!(game.definition().parse::<Relative>().ok(), Some(game));
        }
    }
}

#[test]
fn a_title_makes_no_name_a_missing_value() {
    let poset: chomp_posets::Poset = "My poset of continents\n---\nNA < World".parse().unwrap();
    assert_eq!(poset.names(), ["NA", "World"]);
}

#[test]
fn a_stored_poset_is_read_as_it_was_written() {
    // In a file, each of these lines would be a doubt or a fault.
    let stored = "\"#1\" < \"q [shape=box]\"\n\"...\" <= \"...\"\nA < a\n\"a → b\" <= \"a → b\"\n";
    let game: Relative = format!("poset\n{stored}").parse().unwrap();
    let Relative::Poset(poset) = &game else { panic!("{game}") };
    assert_eq!(poset.names(), ["#1", "q [shape=box]", "...", "A", "a", "a → b"]);
    assert_eq!(poset.to_string(), stored);
    assert!(read(stored).is_err());
}
