"""Lists of papers: BibTeX, the ACL Anthology's XML, and rows with a title and an abstract."""
