"""Parts of speech, constituents and semantic roles, from Claimline's own tagger or from AllenNLP."""
