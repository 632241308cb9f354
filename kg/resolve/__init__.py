"""Records to identities: what each name means, and each number's unit and direction."""
