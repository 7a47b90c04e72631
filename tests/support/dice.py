from bot.dice.source import seeded


class LoadedDice:
    """Gives the faces that a test loads, and then seeded ones."""

    def __init__(self, *faces):
        self.faces = list(faces)
        self._rest = seeded(1)

    def reseed(self):
        self._rest = seeded(1)

    def load(self, *faces):
        self.faces = list(faces)

    def roll(self, count, sides):
        faces = [self.faces.pop(0) if self.faces else self._rest.roll(1, sides)[0] for _ in range(count)]
        assert all(1 <= face <= sides for face in faces), f"{faces} cannot come from a d{sides}"
        return faces
