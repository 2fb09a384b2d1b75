"""How well a method will do on the next patient."""
