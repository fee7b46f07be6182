"""A pretrained encoder, trained further to classify spans: documents, aspect terms or words."""
