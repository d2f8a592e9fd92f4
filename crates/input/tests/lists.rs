//! Lists of positions, however they were saved.

use chomp_input::{BatchOptions, read_batch, read_text};
use chomp_rules::{Coords, Position};
use proptest::{prelude::*, test_runner::RngSeed};

fn position(text: &str) -> Position {
    text.parse().unwrap()
}

fn read(bytes: &[u8]) -> Result<Vec<Position>, String> {
    let text = read_text(bytes, 1).map_err(|error| error.to_string())?;
    read_batch(&text, &BatchOptions::default(), str::parse)
        .map(|batch| batch.positions)
        .map_err(|error| error.to_string())
}

#[test]
fn a_list_is_the_same_however_it_was_saved() {
    let utf16: Vec<u8> =
        "\u{feff}7\t7\t3\r\n2×2\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: &[&[u8]] = &[
        b",0,1,2\n0,7,7,3\n1,2,2,0\n",
        b"0,1,2\n7.0,7.0,3.0\n2.0,2.0,\n",
        b"Results\n,a,b,c\n35,7,7,3\n38,2,2,0",
        b"id\tfirst\tsecond\tthird\tis_p\n9\t7\t7\t3\t1\n8\t2\t2\t\t0",
        b"# r1 r2 r3 label\n7.000000e+00 7.0e+00 3.00e+00 1.0e+00\n2.0e+00 2.0e+00 0.0e+00 1.0e+00",
        b"Unnamed: 0,Position,cells\n0,\"[7, 7, 3]\",17\n1,\"2,2\",4",
        b"Positions, from June\n7,7,3\n2,2",
        b"Lost positions\n7 7 3\n2 2",
        b"Row lengths, longest first, from June\n7,7,3\n2,2",
        b"# first row, second row, third row\n7,7,3\n2,2,0,0",
        b"Winning position,Grundy,Cells\n\"7,7,3\",4,17\n\"2,2\",2,4",
        b"[\n  [7, 7, 3.0],\n  \"2x2\"\n]",
        br#"[{"b":7,"a":7,"c":3,"id":9},{"cols":2,"rows":2}]"#,
        b"{\"outcome\":\"win\",\"position\":[7,7,3]}\n\n{\"position\":[2,2]}",
        b"[7,7,3]\n[2,2]",
        b"7,7,3: win for the player to move, at 1,2\n2x2: bites 2,2",
        b"7,7,3\n2x2",
        b"\xef\xbb\xbfposition\r\n\"7,7,3\"\r\n\r\n\"2,2\"\r\n",
        b"My positions;;\nrow 1;row 2;row 3\n7;7;3\n;;\n2;2;\n",
        b"# two of them\n,7,7,3,,\n(2, 2) # a square\n",
        b"7 7 3\r2 x 2\r",
        "Café\n7,7,3\n2×2\n".as_bytes(),
        b"```json\n# two\n[[7,7,3]\n,\n[2,2]]\n```\n",
        b"7,7,3 #1 # of 2\n2x2#last",
        br#"[["7", "7", "3"], "2x2"]"#,
        &utf16,
        b",position\n12,\"7,7,3\"\n40,\"2,2\"",
        b",bar\n12,\"7,7,3\"\n40,2x2",
        b",position\n,\"7,7,3\"\n40,2x2",
        b"```csv\na,b,c\n7,7,3\n2,2\n```",
        b",A title\n7,7,3\n2,2",
        b"position,note\n\"7,7,3\",\"compare with\n5x5, which is easy\"\n2x2,",
        b"\"row\n1\";\"row\n2\";\"row\n3\"\n7;7;3\n2;2",
        b"7,,7,,3\n2,,2",
        b"row1,row2,row3,Remarks\n7,7,3,\n2,2,,another",
        b"Who,row1,row2,row3\nAda,7,7,3\nBo,2,2,0",
        b"row1,note,row2,row3\n7,see #4,7,3\n2,,2 # a square, 2x2",
        b"7 7 3 # \"\n2 2 # \"\n",
        b"a,b,c\n# was,\"7\n7,7,3\n# and,3\"\n2,2",
        b"position,see,note\n\"7,7,3\",as #4,\"or\n5x5\"\n2x2",
        b"7\t\t7\t\t3\n\"2\"\t\t\"2\"",
        b"label,position\n\"#1\",\"7,7,3\"\n\"# a comment, quoted\",\n\"#2\",2x2",
    ];
    for file in files {
        assert_eq!(read(file), Ok(vec![position("7,7,3"), position("2,2")]), "{file:?}");
    }
}

#[test]
fn a_name_may_hold_the_words_of_an_answer() {
    let names = ["p", "p: win for q", "p: bites q #1"];
    let named = |text: &str| names.into_iter().find(|&name| name == text).ok_or("no such name");
    for name in names {
        for end in ["", "  # win, at p", ": loss for the player to move", ": bites p: bites q #1"] {
            let batch = read_batch(&format!("p\n{name}{end}"), &BatchOptions::default(), named);
            assert_eq!(batch.unwrap().positions, ["p", name], "{end}");
        }
    }
    assert!(read_batch("p\np: win for r", &BatchOptions::default(), named).is_err());
}

#[test]
fn a_mistyped_line_is_never_passed_over() {
    let files = [
        ("3,4\n2,2", 1),
        ("7,7,x\n2,2", 1),
        ("x7\n2,2", 1),
        ("2,2\n\nfoo\n", 3),
        ("header\n", 1),
        ("position,note\n\n4x7,\"never closed\n5x5,easy", 3),
        ("position,note\n4x7,\"never closed\n5x5,\"easy\"", 2),
        ("position,note\n4x7,\"two\nlines\"\n\n3x,", 5),
        ("12,\"7,7,3\"", 1),
        ("position\n12\t7,7,3", 2),
        (",bar\n7,3", 1),
        ("l0,5,3\n2,2", 1),
        ("a,b\nNaN,7\n2,2", 2),
        ("A 7 7 3\n2,2", 1),
        ("7,7,#N/A,3", 1),
        ("2,2\n#REF!,5", 2),
        ("position,outcome\n2,1", 2),
        ("m,n\n7,4", 1),
        ("a,b,c,y\n2,2,1,1", 1),
        ("a,b\n9,2,1", 2),
        ("7.000,3", 1),
        ("{\"positions\":[\"7,7\",\"3,2\"]}", 1),
        ("{\"a\":[5,4],\"b\":[2,1]}", 1),
        ("lost,size\n\"3,2\",5", 1),
        ("a,b,c\n7,,3", 2),
        ("2,2\n5,,2", 2),
        ("\"# never closed\n2,2\n3,1", 1),
        ("\"5\";\"\";\"2\"", 1),
        ("{\"position\":[null,7,3]}", 1),
        ("[[2,2],\n[3,]]", 2),
        ("{\"size\":3,\"depth\":2}", 1),
    ];
    for (file, line) in files {
        assert!(read(file.as_bytes()).unwrap_err().starts_with(&format!("line {line}:")), "{file}");
    }
    assert!(read_batch("\r\u{e9}", &BatchOptions::default(), str::parse::<Position>).is_err());
    assert!(read(b"7\x00,\x003\x00").unwrap_err().contains("not text"));
    for other in [&b"Caf\xe9\n2,2"[..], b"\xef\xbb\xbf# \xff\n2,2", b"\xff\xfe2\0\0\xd8"] {
        assert!(read(other).unwrap_err().contains("save it as UTF-8"));
    }
    assert!(read(&vec![b'\n'; 1_000_001]).unwrap_err().contains("limit of 1 MB"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn whatever_is_read_can_be_written_and_read_again(text in "[0-9xX×^,;()\\[\\] .\"#a\n-]{0,14}") {
        let batch = read_batch(&text, &BatchOptions::default(), |line| Coords::Puzzle.read_position(line));
        for position in batch.into_iter().flat_map(|batch| batch.positions) {
            prop_assert_eq!(position.to_string().parse(), Ok(position));
        }
    }
}
