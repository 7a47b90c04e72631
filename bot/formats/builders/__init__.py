"""The files of character builders and notebooks. Each reader takes the totals that a file stores."""
