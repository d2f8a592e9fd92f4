//! Every way of writing a board, a position, a bite or a list of positions.

use chomp_rules::{Bite, Board, Coords, Drawing, Fault, Position};

fn position(text: &str) -> Position {
    text.parse().unwrap()
}

#[test]
fn boards_are_read_in_every_form() {
    for text in ["4x7", "4X7", "4×7", "4 x 7", " 4x7 "] {
        assert_eq!(text.parse(), Ok(Board::new(4, 7).unwrap()), "{text}");
        assert_eq!(position(text).to_string(), "7,7,7,7");
    }
}

#[test]
fn positions_are_read_in_every_form() {
    let forms = [
        "7,7,3,3",
        "(7, 7, 3, 3)",
        "[7,7,3,3]",
        "7 7 3 3",
        "7;7;3;3",
        "7^2,3^2",
        "7 ^ 2 3 3",
        "7,7,3,3,0,0",
        "7,7,5^0,3,3,",
        "7.0,7.0,3,3",
    ];
    for text in forms {
        assert_eq!(position(text).rows().collect::<Vec<_>>(), [7, 7, 3, 3], "{text}");
    }
    assert_eq!(position("1000000x1000000").to_string(), "1000000^1000000");
}

#[test]
fn bites_are_read_in_every_form() {
    for text in ["3,4", "(3, 4)", "[3,4]", "3 4"] {
        assert_eq!(text.parse(), Ok(Bite::new(3, 4)), "{text}");
    }
    for text in ["0,1", "3", "3,4,5", "a,b", ""] {
        assert!(text.parse::<Bite>().is_err(), "{text}");
    }
}

#[test]
fn each_fault_is_named() {
    let faults = [
        ("3,4", Fault::RowGrows { above: 3, below: 4 }),
        ("3,0,1", Fault::RowGrows { above: 0, below: 1 }),
        ("0", Fault::NoCells),
        ("0x4", Fault::NoCells),
        ("", Fault::MissingNumber),
        ("7,,3", Fault::MissingNumber),
        ("4x", Fault::MissingNumber),
        ("7,-3", Fault::NotANumber("-3".into())),
        ("7,2.5", Fault::NotANumber("2.5".into())),
        ("(7,3]", Fault::NotANumber("(7".into())),
        ("1,000,000", Fault::ThousandsGroup("000".into())),
        ("3x3x3", Fault::Solid),
        ("1^999999999999", Fault::TooLong),
        ("2^10000000,1", Fault::TooLong),
        ("123456789012345678901234567890x2", Fault::TooLong),
    ];
    for (text, fault) in faults {
        assert_eq!(text.parse::<Position>().unwrap_err().fault(), &fault, "{text}");
    }
}

#[test]
fn the_puzzle_counts_from_the_other_corner() {
    let coords = Coords::Puzzle;
    let board = coords.read_board("7x4").unwrap();
    assert_eq!((board.rows(), board.cols()), (4, 7));
    assert_eq!(coords.read_position("7x4"), Ok(board.into()));
    assert_eq!(coords.read_position("7,3"), Ok(position("7,3")));
    assert_eq!(coords.read_bite("7,4", board), Ok(Bite::POISON));
    assert_eq!(coords.read_bite("(4,2)", board), Ok(Bite::new(3, 4)));
    assert_eq!(coords.write_bite(Bite::new(3, 4), board), "(4,2)");
    assert!(coords.read_bite("4,7", board).is_err());
    assert_eq!(
        Drawing::new(&position("3,1"), coords).to_string(),
        "    1 2 3\n  2 # # X\n  1 . . #\n"
    );
}
