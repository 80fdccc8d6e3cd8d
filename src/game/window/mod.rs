pub fn open(_: gloaming_engine::Catalog, _: Option<crate::Launch>) -> gloaming_engine::Result<std::process::ExitCode> {
    todo!()
}
