//! Every word from which a reader guesses what a column or a line of a file is.

/// Words of one meaning, set apart by spaces.
#[derive(Clone, Copy, Debug)]
pub struct Words(&'static str);

pub(crate) const POSITION: Words = Words("position positions board shape state partition");
pub(crate) const INDEX: Words = Words("index idx id");
pub(crate) const LABEL: Words = Words(
    "unnamed label outcome result target is lost loss won win winning known bite bites grundy \
     ground note notes remark remarks comment comments",
);
pub(crate) const ORDINALS: [&str; 3] =
    ["first second third fourth fifth sixth", "top middle bottom", "top bottom"];

const LOWER: Words = Words(
    "from source src tail lower low lesser less smaller below before predecessor pred \
     prerequisite depends dependency requires subset divisor",
);
const UPPER: Words = Words(
    "to target dst dest destination head upper high higher greater larger bigger above after \
     successor succ superset multiple",
);
/// A column of elements.
pub const ELEMENT: Words = Words("element node vertex item task name id col column parent child");
/// An end of an edge, but not plainly the lower or the upper one.
pub const END: Words = Words("start begin end finish first second left right");
/// The title of a poset.
pub const TITLE: Words =
    Words("poset posets relation relations edge edges elements hasse lattice sep");
/// As likely an element as a title, when it stands alone.
pub const EVERYDAY: Words = Words("order diagram example sheet table title export exported report");

impl Words {
    /// Whether a cell, such as `Source_ID` or `node 1`, has one of the words in it.
    pub fn found_in(self, cell: &str) -> bool {
        let mut parts = cell.split(|c: char| !c.is_alphabetic());
        parts.any(|part| self.0.split(' ').any(|word| word.eq_ignore_ascii_case(part)))
    }
}

/// Whether a cell is how a data frame writes no value.
pub fn is_missing(cell: &str) -> bool {
    ["NA", "N/A", "n/a", "NaN", "nan", "NULL", "null"].contains(&cell)
}

/// Whether a name says which end of an edge it is.
pub fn is_side(name: &str) -> bool {
    LOWER.found_in(name) || UPPER.found_in(name)
}

/// The places of an edge's lower and upper end, if just two names are of such columns.
pub fn ends(names: &[impl AsRef<str>]) -> Option<[usize; 2]> {
    let name = |column: usize| names[column].as_ref();
    let two = |is_end: fn(&str) -> bool| {
        <[_; 2]>::try_from(Vec::from_iter((0..names.len()).filter(|&at| is_end(name(at))))).ok()
    };
    let [first, second] = two(is_side).or(two(|name| is_side(name) || ELEMENT.found_in(name)))?;
    let height = |column: usize| {
        let has = |words: Words| i8::from(words.found_in(name(column)));
        // A tree grows from its root, unless a plainer word says otherwise.
        let height = 4 * (has(UPPER) - has(LOWER)) + has(Words("child")) - has(Words("parent"));
        // `a,b` under `element,less_than` says that b is the greater.
        if has(Words("than is of for")) == 1 { -height } else { height }
    };
    // `task,before` may be read either way round.
    let is_vague = |end, other| Words("before after").found_in(name(end)) && !is_side(name(other));
    let order = if height(first) > height(second) { [second, first] } else { [first, second] };
    (!is_vague(first, second) && !is_vague(second, first)).then_some(order)
}
