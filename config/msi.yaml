# The tutorial (docs/tutorial.md): microsatellite instability in colorectal cancer.
# Trained on RNA-seq counts from TCGA, and validated on exon arrays from Oslo.
datasets:
  msi:
    study: crc-tcga
    validation:
      oslo: {study: crc-oslo}
