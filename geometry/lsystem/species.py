"""The built-in species. Each is a grammar that an artist can open in a text block and change."""

SPECIES = {
    "oak": """\
# A stout trunk that forks into crooked boughs, under a broad crown.
steps = 4, height = 9
axiom: !(0.9) F(1.3) &(random(1, 5)) !(0.78) F(1.1) T
T -> [B(44, 2)] /(random(75, 105)) [B(54, 1.9)] /(random(75, 105)) [B(42, 2.1)]
     /(random(75, 105)) [B(55, 1.8)] ^(3) !(0.6) F(1.7) !(0.45) F(1) A(1, 0.3)
B(a, l) -> &(a + random(-6, 6)) !(0.48) F(l * random(0.85, 1.1)) ^(16) A(l * 0.58, 0.34)
A(l, w) -> !(w) F(l) [~P(random(1.55, 1.85))] /(random(0, 360))
           [&(58) S(l, w)] /(random(140, 220)) [&(62) S(l, w)]
S(l, w) -> !(w * 0.55) F(l * 1.2) ~P(random(1.1, 1.4)) : 0.75
S(l, w) -> !(w * 0.55) F(l * 1.4) ~P(random(0.8, 1)) : 0.25
""",
    "pine": """\
# Skirts of needles, each smaller than the one below.
steps = 9, height = 12
axiom: !(0.62) F(random(1.7, 2.3)) A(random(2.5, 2.9), 0.5)
A(r, w) : r > 1 -> /(137.5) [&(random(0, 5)) '(DARK) ~C(r, 1.1 + r * 0.75)]
                   +(random(-2.5, 2.5)) !(w) F(0.75 + r * 0.3) A(r - random(0.36, 0.5), w * 0.75)
A(r, w) : r <= 1 -> '(DARK) ~C(r + 0.1, 2)
""",
    "birch": """\
# A slim white trunk with small, bright clouds up its length.
steps = 11, height = 10
axiom: '(WHITE) !(0.42) F(1.3) +(random(-7, 7)) !(0.36) F(1.2) A(1, 0.32)
A(v, w) : v > 0.45 -> /(137.5 + random(-20, 20)) [&(random(42, 56)) B(v, w * 0.55)]
                      ^(random(0, 7)) !(w) F(0.62) A(v - 0.075, w * 0.88)
A(v, w) : v <= 0.45 -> !(w) F(0.7) '(SPRING) ~P(1.05, 1.2)
B(v, w) -> !(w) F(v * 1.25) ^(24) !(w * 0.7) F(v * 0.8)
           '(SPRING) ~P((0.55 + v * 0.6) * random(0.9, 1.15), 1.05)
""",
    "poplar": """\
# A tall flame of leaves, on branches that hug the trunk.
steps = 13, height = 13
axiom: !(0.6) F(1.5) A(0, 0.5)
A(t, w) : t < 1 -> /(137.5) [&(38) B(sin(42 + t * 112), w * 0.5)]
                   +(random(-2, 2)) !(w) F(0.75) A(t + 0.1, w * 0.88)
A(t, w) : t >= 1 -> !(w) F(0.5) '(MOSS) ~P(0.68, 1.9)
B(v, w) -> !(w) F(v * 0.75) ^(24) F(0.8) '(MOSS) ~P((0.4 + v * 0.85) * random(0.92, 1.1), 1.55)
""",
    "cherry": """\
# Low, leaning and wide, in full bloom.
steps = 4, height = 6.5
axiom: !(0.6) &(random(4, 10)) F(0.9) ^(random(12, 22)) !(0.5) F(0.9) &(8) T
T -> [B(50)] /(random(105, 135)) [B(56)] /(random(105, 135)) [B(44)]
     /(60) &(10) !(0.3) F(1.4) ^(16) F(1.4) '(BLOSSOM) ~P(1.6, 0.8)
B(a) -> &(a) !(0.36) F(1.15) ^(18) !(0.28) F(0.7) [+(42) &(18) A(1.1)] [-(42) &(22) A(1)]
        ^(8) A(0.9)
A(l) -> !(0.17) F(l * random(0.85, 1.3)) '(BLOSSOM) ~P(random(0.85, 1.3), 0.85)
""",
    "maple": """\
# A round head in autumn gold.
steps = 11, height = 8.5
axiom: !(0.62) F(1.2) +(random(-6, 6)) !(0.52) F(1.1) A(78, 0.46)
A(a, w) : a > 25 -> /(137.5 + random(-12, 12)) [&(a) B(w * 0.6)] !(w) F(0.3) A(a - 7, w * 0.9)
A(a, w) : a <= 25 -> !(w) F(1.3) '(GOLD) ~P(1.55)
B(w) -> !(w) F(1.1) ^(20) !(w * 0.7) F(random(0.7, 1.1)) H ~P(random(1.15, 1.5))
H -> '(GOLD) : 0.6
H -> '(AMBER) : 0.4
""",
}

# Simpler trees for a town, where each is a copy and not an instance. LEAF is the crown's color.
GARDEN_TREE = """\
steps = 7
axiom: !(0.48) F(1) &(5) !(0.4) F(0.9) ^(8) A(66, 0.34)
A(a, w) : a > 40 -> /(137.5) [&(a) B(w * 0.65)] !(w) F(0.28) A(a - 6, w * 0.9)
A(a, w) : a <= 40 -> !(w) F(0.9) '(LEAF) ~P(1.2, 0.9)
B(w) -> !(w) F(0.7) ^(25) F(0.5) '(LEAF) ~P(random(0.95, 1.1), 0.95)
"""
GARDEN_CYPRESS = """\
steps = 4
axiom: !(0.3) F(1.5) A(0.85)
A(r) : r > 0.6 -> '(LEAF) ~P(r, 1.9) f(r * 1.6) A(r - 0.15)
A(r) : r <= 0.6 -> f(-0.5) '(LEAF) ~C(0.6, 2)
"""
