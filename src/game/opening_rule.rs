//! The opening rules, each as a script of who does what.

use std::{fmt, str::FromStr};

use anyhow::{Context, Result};

use super::{
    Colour::{self, Black, White},
    MIN_SIZE, Point,
};

/// The most fifth moves that a rule may ask for. Yamaguchi's own text sets no limit.
pub const MAX_OFFERS: u8 = 16;

/// How the first stones are laid, and who gets which colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "internals",
    derive(serde::Serialize, serde::Deserialize),
    serde(into = "String", try_from = "String")
)]
pub enum OpeningRule {
    Rif,
    Yamaguchi,
    /// With the most offers that White may ask for.
    Soosorv(u8),
    Tarannikov,
    /// With the number of offers that Black may make in place of one fifth move.
    Taraguchi(u8),
    Pro,
    LongPro,
    Swap,
    Swap1,
    Swap2,
}

/// One kind of decision.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// Lay the opening's next stone, whichever colour it has.
    Place(Area),
    /// Say how many fifth moves are to be offered.
    Announce,
    /// Swap colours, or stay.
    Choose,
    /// The same, or add two stones and leave the choice to the opponent.
    ChooseOrAdd,
    /// The same, or stay Black and offer fifth moves, after which nobody swaps.
    ChooseOrOffer,
    /// Show one more fifth move.
    Offer,
    /// Keep one of the fifth moves.
    Keep,
    /// An ordinary move: the opening is over.
    Move,
}

impl Step {
    /// Whether the colours may be swapped here.
    pub fn is_choice(self) -> bool {
        matches!(self, Self::Choose | Self::ChooseOrAdd | Self::ChooseOrOffer)
    }
}

/// Where a stone may go, by its distance from the centre.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Area {
    Anywhere,
    Within(u8),
    Beyond(u8),
}

impl Area {
    pub fn contains(self, point: Point, centre: Point) -> bool {
        match self {
            Self::Anywhere => true,
            Self::Within(reach) => point.distance(centre) <= reach,
            Self::Beyond(reach) => point.distance(centre) > reach,
        }
    }
}

impl fmt::Display for Area {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Anywhere => write!(f, "anywhere"),
            Self::Within(0) => write!(f, "on the centre"),
            Self::Within(reach) => write!(f, "within the central {0}x{0} square", 2 * reach + 1),
            Self::Beyond(reach) => write!(f, "outside the central {0}x{0} square", 2 * reach + 1),
        }
    }
}

/// Each step falls to the player who holds that colour by then. The opener holds Black at first.
pub(super) type Script = &'static [(Colour, Step)];

const ANYWHERE: Step = Step::Place(Area::Anywhere);

const fn within(reach: u8) -> Step {
    Step::Place(Area::Within(reach))
}

/// What replaces the rest of a script, when the third way of a choice is taken.
pub(super) const AFTER_ADDING: Script =
    &[(White, ANYWHERE), (White, ANYWHERE), (Black, Step::Choose)];
pub(super) const AFTER_OFFERING: Script = &[(Black, Step::Offer), (White, Step::Keep)];

impl OpeningRule {
    /// Those in use, for menus and help.
    pub const USUAL: [Self; 10] = [
        Self::Rif,
        Self::Yamaguchi,
        Self::Soosorv(8),
        Self::Tarannikov,
        Self::Taraguchi(10),
        Self::Pro,
        Self::LongPro,
        Self::Swap,
        Self::Swap1,
        Self::Swap2,
    ];

    #[rustfmt::skip]
    pub(super) fn script(self) -> Script {
        use Step::{Announce, Choose, ChooseOrAdd, ChooseOrOffer, Keep, Offer, Place};
        match self {
            Self::Rif => const { &[
                (Black, within(0)), (Black, within(1)), (Black, within(2)), (White, Choose),
                (White, ANYWHERE), (Black, Offer), (White, Keep),
            ] },
            Self::Yamaguchi => const { &[
                (Black, within(0)), (Black, within(1)), (Black, within(2)), (Black, Announce),
                (White, Choose), (White, ANYWHERE), (Black, Offer), (White, Keep),
            ] },
            Self::Soosorv(_) => const { &[
                (Black, within(0)), (Black, within(1)), (Black, within(2)), (White, Choose),
                (White, ANYWHERE), (White, Announce), (Black, Choose), (Black, Offer), (White, Keep),
            ] },
            Self::Tarannikov => const { &[
                (Black, within(0)), (White, Choose), (White, within(1)), (Black, Choose),
                (Black, within(2)), (White, Choose), (White, within(3)), (Black, Choose),
                (Black, within(4)), (White, Choose),
            ] },
            Self::Taraguchi(_) => const { &[
                (Black, within(0)), (White, Choose), (White, within(1)), (Black, Choose),
                (Black, within(2)), (White, Choose), (White, within(3)), (Black, ChooseOrOffer),
                (Black, within(4)), (White, Choose),
            ] },
            Self::Pro => const { &[
                (Black, within(0)), (White, ANYWHERE), (Black, Place(Area::Beyond(2))),
            ] },
            Self::LongPro => const { &[
                (Black, within(0)), (White, ANYWHERE), (Black, Place(Area::Beyond(3))),
            ] },
            Self::Swap => &[(Black, ANYWHERE), (Black, ANYWHERE), (Black, ANYWHERE), (White, Choose)],
            Self::Swap1 => &[(Black, ANYWHERE), (White, Choose)],
            Self::Swap2 => &[
                (Black, ANYWHERE), (Black, ANYWHERE), (Black, ANYWHERE), (White, ChooseOrAdd),
            ],
        }
    }

    /// The most fifth moves that may be offered, and 0 under a rule without offers.
    pub fn most_offers(self) -> u8 {
        match self {
            Self::Rif => 2,
            Self::Yamaguchi => MAX_OFFERS,
            Self::Soosorv(most) | Self::Taraguchi(most) => most,
            Self::Tarannikov | Self::Pro | Self::LongPro => 0,
            Self::Swap | Self::Swap1 | Self::Swap2 => 0,
        }
    }

    /// On smaller ones its squares or its offers would not fit.
    pub(super) fn smallest_board(self) -> u8 {
        match self {
            Self::Swap | Self::Swap1 | Self::Swap2 | Self::Soosorv(..=8) => MIN_SIZE as u8,
            _ => 9,
        }
    }

    /// The one word that options, JSON and the protocol use for it.
    pub fn keyword(self) -> String {
        self.to_string().to_lowercase().replace(' ', "-").replace('õ', "o")
    }
}

impl OpeningRule {
    /// The game that it was made for.
    pub fn usual_rule(self) -> super::Rule {
        match self {
            Self::Pro | Self::LongPro | Self::Swap | Self::Swap2 => super::Rule::ExactFive,
            Self::Swap1 => super::Rule::Freestyle,
            _ => super::Rule::Renju,
        }
    }

    /// How many of a game's first moves may have been prescribed, made to balance, or chosen with
    /// the offers in mind. They cannot be judged as attempts at the best move.
    pub fn opening_moves(self) -> usize {
        match self {
            Self::Swap1 => 1,
            Self::Pro | Self::LongPro | Self::Swap => 3,
            _ => 5,
        }
    }
}

impl fmt::Display for OpeningRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rif => write!(f, "RIF"),
            Self::Yamaguchi => write!(f, "Yamaguchi"),
            Self::Soosorv(most) => write!(f, "Soosõrv-{most}"),
            Self::Tarannikov => write!(f, "Tarannikov"),
            Self::Taraguchi(count) => write!(f, "Taraguchi-{count}"),
            Self::Pro => write!(f, "Pro"),
            Self::LongPro => write!(f, "Long Pro"),
            Self::Swap => write!(f, "Swap"),
            Self::Swap1 => write!(f, "Swap1"),
            Self::Swap2 => write!(f, "Swap2"),
        }
    }
}

impl FromStr for OpeningRule {
    type Err = anyhow::Error;

    /// By its keyword or its name, whatever the letter case, spaces and hyphens.
    fn from_str(text: &str) -> Result<Self> {
        let bare = |text: &str| {
            let text = text.to_lowercase().replace([' ', '-'], "");
            text.replace('õ', "o").replace("soosyrv", "soosorv")
        };
        let counted = (1..=MAX_OFFERS).flat_map(|n| [Self::Soosorv(n), Self::Taraguchi(n)]);
        let wanted = bare(text);
        let found = Self::USUAL.into_iter().chain(counted).find(|it| bare(&it.keyword()) == wanted);
        found.with_context(|| {
            let keywords = Self::USUAL.map(Self::keyword).join(", ");
            format!("the opening rules are {keywords}; 8 and 10 may be 1 to {MAX_OFFERS}")
        })
    }
}

impl From<OpeningRule> for String {
    fn from(rule: OpeningRule) -> Self {
        rule.keyword()
    }
}

impl TryFrom<String> for OpeningRule {
    type Error = anyhow::Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}
