//! Candidate genes for the response to a drug, as listed in Pham's thesis on PAFS.

pub struct GenePreset {
    pub id: &'static str,
    symbols: &'static str,
}

pub const GENE_PRESETS: &[GenePreset] = &[
    GenePreset {
        id: "paclitaxel",
        symbols: "ABCB1 ABCB11 ABCC1 ABCC10 BAD BBC3 BCAP29 BCL2 BCL2L1 BIRC5 BMF CNGA3 CYP2C8 \
            CYP3A4 FGF2 FN1 GBP1 MAP2 MAP4 MAPT NFKB2 NR1I2 OPRK1 SLCO1B3 TLR6 TUBB1 TWIST1",
    },
    GenePreset {
        id: "tamoxifen",
        // LRMDA is the present symbol of C10ORF11.
        symbols: "ABCB1 ABCC2 ALB LRMDA CCNA2 CYP3A4 E2F7 F5 FLAD1 FMO1 IGF1 IGFBP3 IRS2 NCOA2 \
            NR1H4 NR1I2 PIAS4 PPARA PROC RXRA SMARCD3 SULT1B1 SULT1E1 SULT2A1",
    },
];

impl GenePreset {
    pub fn genes(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.symbols.split(' ')
    }
}

pub fn gene_preset(id: &str) -> Option<&'static GenePreset> {
    GENE_PRESETS.iter().find(|preset| preset.id.eq_ignore_ascii_case(id))
}
