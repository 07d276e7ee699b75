"""The studies of Tantithamthavorn et al., "The Impact of Mislabelling" (ICSE 2015)."""
