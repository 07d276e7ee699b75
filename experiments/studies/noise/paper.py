"""The figures that the filter paper reports, to show beside ours on its datasets."""

# Minimum, median, maximum.
TABLE_1 = {
    "Size": (731, 1717, 8846),
    "NL(%)": (2.35, 13.32, 28.99),
    "IR": (1.97, 8.24, 45.07),
    "nIR": (3.09, 12.65, 56.87),
    "#defective": (26, 197, 669),
    "#ND": (609, 1455, 8654),
    "P→N(%)": (19.23, 63.27, 93.43),
    "N→P(%)": (1.05, 4.12, 20.97),
}

# Delta and Hedges' g, by metric.
TABLE_2 = {
    "DT": {"mcc": (0.116, 1.312), "aprc": (0.082, 0.611)},
    "LR": {"mcc": (0.103, 1.003), "aprc": (0.079, 0.515)},
    "NB": {"mcc": (0.022, 0.277), "aprc": (0.013, 0.125)},
    "SVM": {"mcc": (0.081, 0.755), "aprc": (0.089, 0.551)},
    "KNN": {"mcc": (0.097, 1.000), "aprc": (0.086, 0.607)},
    "RF": {"mcc": (0.141, 1.224), "aprc": (0.118, 0.760)},
    "BagNB": {"mcc": (0.021, 0.268), "aprc": (0.011, 0.087)},
    "BagDT": {"mcc": (0.097, 0.962), "aprc": (0.097, 0.586)},
}
TABLE_3 = {
    "SMOTE-IPF": {"mcc": (0.0237, 0.275), "aprc": (0.0359, 0.274)},
    "SPIDER2": {"mcc": (-0.0080, -0.121), "aprc": (-0.0046, -0.04)},
    "RFF": {"mcc": (0.0001, -0.061), "aprc": (0.0188, 0.138)},
    "NCL": {"mcc": (0.0163, 0.156), "aprc": (0.0172, 0.127)},
    "ENN": {"mcc": (-0.0042, -0.079), "aprc": (0.0057, 0.045)},
    "IHT": {"mcc": (-0.0066, -0.079), "aprc": (0.0496, 0.356)},
    "CLNI": {"mcc": (-0.0031, -0.099), "aprc": (0.0159, 0.119)},
    "IPF": {"mcc": (-0.0116, -0.130), "aprc": (0.0264, 0.205)},
    "SMOTE-ENN": {"mcc": (0.0041, 0.038), "aprc": (0.0175, 0.119)},
}

BEST_FILTER_GAIN = {"mcc": 0.057, "aprc": 0.077}
IDEAL_UNDER_SAMPLING_EFFECT = {"mcc": 0.155, "aprc": 0.129}
# Worked out from Table I's medians, not measured: the share with two, one or no defective parent.
PARENTAGE = {"both": 0.17, "one": 0.49, "neither": 0.34}
